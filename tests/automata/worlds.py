"""Worlds as plain Python classes, and an exactness check that shares no code with the learners."""

import itertools
import random
from collections import deque


class World:
    """A black box over pure `step` and `read` functions.

    `witnesses()` gives states such that two tests that agree on all of them agree everywhere.
    """

    def act(self, action):
        self.state = self.step(self.state, action)

    def sense(self, sensor):
        return self.read(self.state, sensor)

    def outcome(self, state, actions, sensor):
        for action in actions:
            state = self.step(state, action)
        return self.read(state, sensor)


class LittlePrince(World):
    actions = ("forward", "backward", "turn")
    sensors = ("volcano", "rose")

    def __init__(self, seed=0):
        self.state = random.Random(seed).choice(self.witnesses())

    def step(self, state, action):
        place, stride = state
        if action == "turn":
            return place, -stride
        return (place + (stride if action == "forward" else -stride)) % 4, stride

    def read(self, state, sensor):
        return state[0] == (1 if sensor == "volcano" else 3)

    def witnesses(self):
        return list(itertools.product(range(4), (1, -1)))


class CarRadio(World):
    actions = ("left", "right", "recall(x)", "recall(y)", "store(x)", "store(y)")
    sensors = ("music",)

    def __init__(self, seed=0):
        self.state = random.Random(seed).choice(self.witnesses())

    def step(self, state, action):
        tuned, x, y = state
        return {
            "left": ((tuned - 1) % 3, x, y),
            "right": ((tuned + 1) % 3, x, y),
            "recall(x)": (x, x, y),
            "recall(y)": (y, x, y),
            "store(x)": (tuned, tuned, y),
            "store(y)": (tuned, x, tuned),
        }[action]

    def read(self, state, sensor):
        return ("rock", "classical", "news")[state[0]]

    def witnesses(self):
        return list(itertools.product(range(3), repeat=3))


class Counter(World):
    actions = ("up", "down")
    sensors = ("full",)

    def __init__(self, top=5, seed=0):
        self.top = top
        self.state = 0

    def step(self, state, action):
        return min(state + 1, self.top) if action == "up" else max(state - 1, 0)

    def read(self, state, sensor):
        return state == self.top

    def witnesses(self):
        return range(self.top + 1)


class GridWorld(World):
    actions = ("left", "right", "paint(red)", "paint(green)", "paint(blue)", "ahead")
    sensors = ("colour",)

    def __init__(self, rows=5, cols=5, seed=0):
        rng = random.Random(seed)
        self.size = rows * cols
        self.neighbours = [
            [
                (r + dr) % rows * cols + (c + dc) % cols
                for dr, dc in ((-1, 0), (0, 1), (1, 0), (0, -1))
            ]
            for r in range(rows)
            for c in range(cols)
        ]
        self.state = tuple(rng.choices(("red", "green", "blue"), k=self.size)), 0, 0

    def step(self, state, action):
        tiles, me, facing = state
        if action in ("left", "right"):
            return tiles, me, (facing + (1 if action == "right" else -1)) % 4
        front = self.neighbours[me][facing]
        if action == "ahead":
            return (*tiles[:me], tiles[front], *tiles[me + 1 :]), front, facing
        return (*tiles[:front], action[6:-1], *tiles[front + 1 :]), me, facing

    def read(self, state, sensor):
        tiles, me, facing = state
        return tiles[self.neighbours[me][facing]]

    def witnesses(self):
        # Tiles are only ever copied, so distinct ones stand for all colourings.
        return [(tuple(range(self.size)), 0, facing) for facing in range(4)]


class Register(World):
    actions = ("left", "right", "flip")
    sensors = ("bit",)

    def __init__(self, bits=16, seed=0):
        self.state = tuple(random.Random(seed).choices((0, 1), k=bits))

    def step(self, state, action):
        if action == "flip":
            return (state[0] ^ 1, *state[1:])
        cut = 1 if action == "left" else -1
        return state[cut:] + state[:cut]

    def read(self, state, sensor):
        return state[0]

    def witnesses(self):
        return [tuple(range(0, 2 * len(self.state), 2))]


class Cells(World):
    """Each action refills every cell from the cell that `sources[action]` names."""

    def __init__(self, sources, windows, state):
        self.sources, self.windows, self.state = sources, windows, tuple(state)
        self.actions, self.sensors = tuple(sources), tuple(windows)

    def step(self, state, action):
        return tuple([state[cell] for cell in self.sources[action]])

    def read(self, state, sensor):
        return state[self.windows[sensor]]

    def witnesses(self):
        return [tuple(range(len(self.state)))]


class RubiksCube(Cells):
    def __init__(self, seed=0):
        # A sticker is a point of space, with its face at distance 2 from the centre.
        points = itertools.product(range(-2, 3), repeat=3)
        stickers = [p for p in points if sum(abs(c) == 2 for c in p) == 1]
        turns = {
            "front": lambda x, y, z: (-y, x, z) if z > 0 else (x, y, z),
            "x": lambda x, y, z: (x, -z, y),
            "y": lambda x, y, z: (z, y, -x),
        }
        seen = {"corner": (1, 1, 2), "edge": (0, 1, 2), "centre": (0, 0, 2)}
        super().__init__(
            {name: [stickers.index(turn(*p)) for p in stickers] for name, turn in turns.items()},
            {name: stickers.index(point) for name, point in seen.items()},
            ["RLUDFB"[2 * [abs(c) for c in p].index(2) + (-2 in p)] for p in stickers],
        )
        for action in random.Random(seed).choices(self.actions, k=200):
            self.act(action)


class TopSpin(Cells):
    def __init__(self, tokens=20, seed=0):
        slots = list(range(tokens))
        sources = {"slide": [*slots[1:], 0], "spin": [3, 2, 1, 0, *slots[4:]]}
        super().__init__(sources, {"window": tokens // 2}, slots)


class CalculatorStack(Cells):
    """The last two cells hold the constants 0 and 1. `pop` repeats the bottom of the stack."""

    def __init__(self, depth=6, seed=0):
        stack, zero, one = list(range(depth)), depth, depth + 1
        moves = {
            "push(0)": [zero, *stack[:-1]],
            "push(1)": [one, *stack[:-1]],
            "pop": [*stack[1:], stack[-1]],
            "dup": [0, *stack[:-1]],
            "swap": [1, 0, *stack[2:]],
            "roll": [*stack[1:], 0],
        }
        sources = {name: [*cells, zero, one] for name, cells in moves.items()}
        super().__init__(sources, {"top": 0}, [*random.Random(seed).choices((0, 1), k=depth), 0, 1])


class Store(Cells):
    """`get` copies a key's value to cell 0, which is shown. The last cells hold the values."""

    def __init__(self, keys=6, values=4, seed=0):
        cells = range(1 + keys + values)
        copies = {f"get({key})": (0, key) for key in range(1, keys + 1)}
        for key, value in itertools.product(range(1, keys + 1), range(values)):
            copies[f"put({key}, {value})"] = key, 1 + keys + value
        sources = {
            name: [source if cell == target else cell for cell in cells]
            for name, (target, source) in copies.items()
        }
        held = random.Random(seed).choices(range(values), k=1 + keys)
        super().__init__(sources, {"shown": 0}, [*held, *range(values)])


class LitRing(Cells):
    """One light goes round a ring, and each place has a sensor."""

    def __init__(self, places=50, seed=0):
        cells = range(places)
        sources = {"left": [*cells[1:], 0], "right": [places - 1, *cells[:-1]]}
        lit = [cell == seed % places for cell in cells]
        super().__init__(sources, {f"at{cell}": cell for cell in cells}, lit)


def _windows(rng, cells):
    return {f"s{i}": cell for i, cell in enumerate(rng.sample(range(cells), rng.randint(1, 2)))}


def permutation_world(cells, seed=0):
    """Two to four random permutations of cells that hold two to five colours."""
    rng = random.Random(seed)
    sources = {f"a{i}": rng.sample(range(cells), cells) for i in range(rng.randint(2, 4))}
    colours = rng.randint(2, 5)
    state = rng.sample([cell % colours for cell in range(cells)], cells)
    return Cells(sources, _windows(rng, cells), state)


def overwriting_world(cells, seed=0, loss=0.1):
    """Random permutations, in which a share `loss` of the cells copy another or take a constant.

    The first action is one cycle through all cells, so the graph is strongly connected.
    """
    rng = random.Random(seed)
    colours = rng.randint(2, 3)
    free = cells - colours
    constants = list(range(free, cells))
    order = rng.sample(range(free), free)
    rows = [[order[order.index(cell) - 1] for cell in range(free)]]
    rows += [rng.sample(range(free), free) for _ in range(rng.randint(colours, 4))]
    for number, row in enumerate(rows[1:]):
        for cell in rng.sample(range(free), max(1, round(loss * free))):
            row[cell] = rng.randrange(cells)
        row[rng.randrange(free)] = constants[number % colours]
    sources = {f"a{i}": row + constants for i, row in enumerate(rows)}
    state = [*rng.choices(range(colours), k=free), *range(colours)]
    return Cells(sources, _windows(rng, free), state)


class Counting:
    """Shows a learner only `act` and `sense`, and counts both."""

    def __init__(self, world):
        self._world = world
        self.actions, self.sensors = world.actions, world.sensors
        self.moves = self.senses = 0

    def act(self, action):
        self.moves += 1
        self._world.act(action)

    def sense(self, sensor):
        self.senses += 1
        return self._world.sense(sensor)


def is_exact(model, world):
    """Whether the model, or bare machine, predicts every future reading of the world."""
    machine = getattr(model, "machine", model)
    check = _graph_is_exact if hasattr(machine, "sensor_classes") else _machine_is_exact
    return check(machine, model.state, world)


def _graph_is_exact(graph, values, world):
    """Walk all pairs of a class and a true test, lengthening both by the same first action."""
    witnesses = world.witnesses()
    queue = deque(
        (node, (), s) for node, s in zip(graph.sensor_classes, graph.sensors, strict=True)
    )
    seen = set()
    while queue:
        node, word, sensor = queue.popleft()
        pair = node, tuple(world.outcome(state, word, sensor) for state in witnesses)
        if pair in seen:
            continue
        seen.add(pair)
        if node is None or values[node] != world.outcome(world.state, word, sensor):
            return False
        for action, source in zip(graph.actions, graph.edges[node], strict=True):
            queue.append((source, (action, *word), sensor))
    return True


def _machine_is_exact(machine, state, world):
    """Walk all pairs of a machine's state and a true state."""
    seen = {(state, world.state)}
    queue = deque(seen)
    while queue:
        mine, true = queue.popleft()
        if any(machine.read(mine, s) != world.read(true, s) for s in world.sensors):
            return False
        after = {(machine.step(mine, a), world.step(true, a)) for a in world.actions} - seen
        seen |= after
        queue.extend(after)
    return True
