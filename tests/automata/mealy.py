"""Worlds with few states, as plain Python classes. `worlds.is_exact` judges models of them."""

import random
from dataclasses import replace

from .worlds import World, is_exact


class Small(World):
    def witnesses(self):
        return list(reach(self, self.state))


class Mealy(Small):
    """`rows[node][action]` is the next node and the output. A state is such a pair."""

    sensors = ("output",)

    def __init__(self, actions, rows, start=0):
        self.actions, self.start = tuple(actions), start
        self.rows = [dict(zip(actions, row, strict=True)) for row in rows]
        self.reset()

    def reset(self):
        self.state = self.start, None

    def step(self, state, action):
        return self.rows[state[0]][action]

    def read(self, state, sensor):
        return state[1]


def from_dot(dot):
    machine = dot.machine
    rows = [[(node, output) for node, (output,) in row] for row in machine.transitions]
    return Mealy(machine.actions, rows, machine.state.node)


def random_mealy(states, seed=0, inputs=5, outputs=3):
    """Random targets and outputs, but for one cycle through all states on random inputs."""
    rng = random.Random(seed)
    targets = [rng.choices(range(states), k=inputs) for _ in range(states)]
    for node, row in enumerate(targets):
        row[rng.randrange(inputs)] = (node + 1) % states
    rows = [[(target, rng.randrange(outputs)) for target in row] for row in targets]
    return Mealy([f"i{n}" for n in range(inputs)], rows)


class Lift(Small):
    """Calls are remembered but not shown. The lift moves only with its door shut."""

    sensors = ("floor", "door")

    def __init__(self, floors=3, seed=0):
        self.actions = (*(f"call({floor})" for floor in range(floors)), "tick")
        self.reset()

    def reset(self):
        self.state = 0, False, frozenset()

    def step(self, state, action):
        floor, door, calls = state
        if action != "tick":
            return floor, door, calls | {self.actions.index(action)}
        if door or not calls:
            return floor, False, calls
        if floor in calls:
            return floor, True, calls - {floor}
        return floor + (1 if min(calls) > floor else -1), False, calls

    def read(self, state, sensor):
        return state[self.sensors.index(sensor)]


class VendingMachine(Small):
    """Credit is hidden. The tray shows what the last move dropped."""

    actions = ("coin(5)", "coin(10)", "coin(20)", "tea", "coffee", "refund")
    sensors = ("tray",)

    def __init__(self, seed=0):
        self.reset()

    def reset(self):
        self.state = 0, "nothing"

    def step(self, state, action):
        credit, _ = state
        if action == "refund":
            return 0, "coins" if credit else "nothing"
        if price := {"tea": 25, "coffee": 40}.get(action):
            return (credit - price, action) if credit >= price else (credit, "nothing")
        more = credit + int(action[5:-1])
        return (more, "nothing") if more <= 60 else (credit, "coins")

    def read(self, state, sensor):
        return state[1]


class Lock(Small):
    sensors = ("open",)

    def __init__(self, code="20112021", keys=3, seed=0):
        self.code, self.actions = code, tuple(map(str, range(keys)))
        self.reset()

    def reset(self):
        self.state = 0

    def step(self, state, action):
        return state + 1 if self.code[state : state + 1] == action else 0

    def read(self, state, sensor):
        return state == len(self.code)


class WalledRoom(Small):
    actions = ("left", "right", "ahead")
    sensors = ("wall",)

    def __init__(self, size=5, seed=0):
        rng = random.Random(seed)
        self.inside = {complex(x, y) for x in range(size) for y in range(size)}
        self.state = complex(rng.randrange(size), rng.randrange(size)), 1j ** rng.randrange(4)

    def step(self, state, action):
        place, facing = state
        if action != "ahead":
            return place, facing * (1j if action == "left" else -1j)
        return place + facing * (place + facing in self.inside), facing

    def read(self, state, sensor):
        return sum(state) not in self.inside


class Gadget(Small):
    """A random small program: guarded actions on a few variables, of which the first is shown."""

    sensors = ("display",)

    def __init__(self, seed=0):
        rng = random.Random(seed)
        while True:
            self.sizes = [rng.randint(2, 4) for _ in range(rng.randint(2, 3))]
            self.rules = {f"a{n}": self._rules(rng) for n in range(rng.randint(3, 6))}
            self.actions = tuple(self.rules)
            self.reset()
            states = reach(self, self.state)
            varied = len({state[0] for state in states}) > 1
            if varied and len(states) >= 12 and is_strongly_connected(self):
                return

    def _rules(self, rng):
        def variable():
            return rng.randrange(len(self.sizes))

        kinds = "add", "set", "copy", "raise"
        return [
            (rng.choice([None, variable()]), rng.choice(kinds), variable(), variable())
            for _ in range(rng.randint(1, 2))
        ]

    def reset(self):
        self.state = (0,) * len(self.sizes)

    def step(self, state, action):
        values = list(state)
        for guard, kind, target, other in self.rules[action]:
            if guard is None or state[guard] == self.sizes[guard] - 1:
                old, size = state[target], self.sizes[target]
                new = {"add": old + 1, "set": other, "copy": state[other]}
                values[target] = new.get(kind, min(old + 1, size - 1)) % size
        return tuple(values)

    def read(self, state, sensor):
        return state[0]


def reach(world, state):
    found, queue = {state}, [state]
    for here in queue:
        queue += (new := {world.step(here, action) for action in world.actions} - found)
        found |= new
    return found


def is_strongly_connected(world):
    """Whether the world can always come back to a state that behaves as the present one."""
    home = [world.step(world.state, action) for action in world.actions]
    return all(
        any([world.step(back, a) for a in world.actions] == home for back in reach(world, state))
        for state in reach(world, world.state)
    )


class Misread:
    """A world whose sensors now and then give another of the values that they have shown."""

    def __init__(self, world, rate=0.001, seed=0):
        self.actions, self.sensors, self.act = world.actions, world.sensors, world.act
        if hasattr(world, "reset"):
            self.reset = world.reset
        self._world, self._rate, self._rng = world, rate, random.Random(f"noise {seed}")
        self._shown = {sensor: {} for sensor in world.sensors}
        self.wrong = 0

    def sense(self, sensor):
        value, shown = self._world.sense(sensor), self._shown[sensor]
        shown[value] = None
        if self._rng.random() < self._rate and len(shown) > 1:
            self.wrong += 1
            return self._rng.choice([other for other in shown if other != value])
        return value


def is_exact_from_reset(model, world):
    world.reset()
    start = model.machine.start
    if start is None:
        return False
    shown = tuple(world.sense(sensor) for sensor in world.sensors)
    start = start._replace(output=shown) if model.states else start
    return is_exact(replace(model.machine, state=start), world)
