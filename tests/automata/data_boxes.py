"""Boxes that hold data, and generated machines of the same kind. None uses the product."""

import random

STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)


class DataBox:
    """A subclass gives `start`, `step` and `read`, over states that are never changed in place."""

    start = None

    def __init__(self, start):
        self.start = self.state = start

    def reset(self):
        self.state = self.start

    def act(self, action):
        name, _, argument = action.rstrip(")").partition("(")
        self.state = self.step(self.state, name, argument)

    def sense(self, sensor):
        return self.read(self.state, sensor)


def family(name, values):
    return tuple(f"{name}({value})" for value in values)


class Stack(DataBox):
    sensors = ("top",)

    def __init__(self, size=5, seed=0, values="abc"):
        self.size, self.actions = size, (*family("push", values), "pop")
        super().__init__(())

    def step(self, items, name, value):
        return items[:-1] if name == "pop" else (*items, value)[: self.size]

    def read(self, items, sensor):
        return items[-1] if items else None


class Queue(Stack):
    def step(self, items, name, value):
        return items[1:] if name == "pop" else (*items, value)[: self.size]

    def read(self, items, sensor):
        return items[0] if items else None


class Tape(DataBox):
    sensors = ("cell",)

    def __init__(self, size=6, seed=0, values="abcd", blank=False):
        self.actions = ("left", "right", *family("write", values))
        cells = [None] * size if blank else random.Random(seed).choices(values, k=size)
        super().__init__((tuple(cells), 0))

    def step(self, state, name, value):
        cells, head = state
        if name == "write":
            return (*cells[:head], value, *cells[head + 1 :]), head
        return cells, min(max(head + (1 if name == "right" else -1), 0), len(cells) - 1)

    def read(self, state, sensor):
        return state[0][state[1]]


class TextBuffer(DataBox):
    """It shows the character before the cursor."""

    actions = (*family("type", "abc"), "backspace", "left", "right")
    sensors = ("before",)

    def __init__(self, size=4, seed=0):
        self.size = size
        super().__init__(("", ""))

    def step(self, state, name, value):
        before, after = state
        return {
            "type": (before + value if len(before + after) < self.size else before, after),
            "backspace": (before[:-1], after),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
        }[name]

    def read(self, state, sensor):
        return state[0][-1:] or None


class RingBuffer(DataBox):
    """When it is full, a new value takes the place of the oldest. A lamp shows that."""

    actions, sensors = (*family("put", "0123"), "get"), ("oldest", "full")

    def __init__(self, size=4, seed=0):
        self.size = size
        super().__init__(())

    def step(self, items, name, value):
        return items[1:] if name == "get" else (*items, value)[-self.size :]

    def read(self, items, sensor):
        return len(items) == self.size if sensor == "full" else "".join(items[:1])


class UndoHistory(DataBox):
    actions, sensors = ("set_low", "set_mid", "set_high", "undo", "redo"), ("level",)

    def __init__(self, size=4, seed=0):
        self.size = size
        super().__init__((("low",), ()))

    def step(self, state, name, value):
        past, future = state
        if name == "undo":
            return (past[:-1], past[-1:] + future) if past[1:] else state
        if name == "redo":
            return past + future[:1], future[1:]
        return (*past, name.removeprefix("set_"))[-self.size :], ()

    def read(self, state, sensor):
        return state[0][-1]


class Clipboard(DataBox):
    """Fields in a ring, so that no word leads to one of them, though all look alike."""

    actions, sensors = (*family("type", "xyz"), "tab", "cut", "copy", "paste"), ("field",)

    def __init__(self, size=4, seed=0):
        super().__init__((("",) * size, ""))

    def step(self, state, name, value):
        (here, *others), held = state
        if name == "tab":
            return (*others, here), held
        now = {"type": value, "cut": "", "copy": here, "paste": held}[name]
        return (now, *others), here if name in ("cut", "copy") else held

    def read(self, state, sensor):
        return state[0][0]


class Deque(DataBox):
    actions = (*family("append", "ab"), *family("prepend", "ab"), "pop", "shift")
    sensors = ("first", "last")

    def __init__(self, size=5, seed=0):
        self.size = size
        super().__init__("")

    def step(self, items, name, value):
        after = {"append": items + value, "prepend": value + items, "pop": items[:-1]}
        return items if value and len(items) == self.size else after.get(name, items[1:])

    def read(self, items, sensor):
        return items[:1] if sensor == "first" else items[-1:]


class TwoStacks(DataBox):
    """They share their memory. `move` takes the top of one to the other."""

    actions, sensors = (*family("push", "abc"), "pop", "move", "switch"), ("top",)

    def __init__(self, size=3, seed=0):
        self.size = size
        super().__init__(("", ""))

    def step(self, state, name, value):
        one, other = state
        return {
            "push": (one + value if len(one + other) < self.size else one, other),
            "pop": (one[:-1], other),
            "move": (one[:-1], other + one[-1:]),
            "switch": (other, one),
        }[name]

    def read(self, state, sensor):
        return state[0][-1:]


class ShiftRegister(DataBox):
    """Only its last stage shows, and it shifts only while it is enabled."""

    actions, sensors = (*family("clock", "01"), "enable", "disable"), ("out",)

    def __init__(self, size=8, seed=0):
        super().__init__((False, "0" * size))

    def step(self, state, name, value):
        enabled, bits = state
        if name != "clock":
            return name == "enable", bits
        return enabled, bits[1:] + value if enabled else bits

    def read(self, state, sensor):
        return state[1][0]


class Cache(DataBox):
    """It evicts the key that was least recently used, and shows what the last `get` found."""

    sensors = ("found",)

    def __init__(self, size=2, seed=0, keys="xyz"):
        self.size = size
        puts = (action for key in keys for action in family(f"put_{key}", "012"))
        self.actions = (*puts, *(f"get_{key}" for key in keys))
        super().__init__(((), None))

    def step(self, state, name, value):
        items, key = dict(state[0]), name[-1]
        found = items.pop(key, None)
        if value or found:
            items[key] = value or found
        return tuple(items.items())[-self.size :], None if value else found

    def read(self, state, sensor):
        return state[1]


class Form(Stack):
    """Once it is sealed it can only be read, round and round, until a reset."""

    def __init__(self, size=4, seed=0):
        super().__init__(size)
        self.actions += ("seal",)
        self.start = self.state = (), False

    def step(self, state, name, value):
        items, sealed = state
        if sealed or name == "seal":
            return items[-1:] + items[:-1] if name == "pop" else items, True
        return super().step(items, name, value), False

    def read(self, state, sensor):
        return super().read(state[0], sensor)


# These are outside the class: data steers their moves, or they compute.


class Guarded(Stack):
    def step(self, items, name, value):
        return items if name == "pop" and items[-1:] == ("a",) else super().step(items, name, value)


class NoRepeats(Stack):
    def step(self, items, name, value):
        return items if items[-1:] == (value,) else super().step(items, name, value)


class Jackpot(Stack):
    """A guard that is seldom met: a stack full of one value empties."""

    def step(self, items, name, value):
        items = super().step(items, name, value)
        return () if items == ("c",) * self.size else items


class Calculator(Stack):
    def __init__(self, size=4, seed=0):
        super().__init__(size, values="0123")
        self.actions += ("add",)

    def step(self, items, name, value):
        if name != "add":
            return super().step(items, name, value)
        return (*items[:-2], str(sum(map(int, items[-2:])) % 4)) if items[1:] else items


COLOURS = "red", "green", "blue"


class PaintedRoom(DataBox):
    WAYS = "north", "east", "south", "west"
    actions = (*family("go", WAYS), *family("paint", COLOURS))
    sensors = ("colour",)

    def __init__(self, rows=3, cols=3, seed=0):
        rng = random.Random(seed)
        tiles = {(r, c): rng.choice(COLOURS) for r in range(rows) for c in range(cols)}
        super().__init__((tiles, rng.choice([*tiles]), rng.randrange(4)))

    def step(self, state, name, value):
        tiles, me, facing = state
        if name == "paint":
            return {**tiles, me: value}, me, facing
        there = _beside(me, self.WAYS.index(value))
        return tiles, there if there in tiles else me, facing

    def read(self, state, sensor):
        return state[0][state[1]]


class WalledGrid(PaintedRoom):
    """The Grid World of 1987, with boundaries."""

    actions = ("left", "right", *family("paint", COLOURS), "ahead")

    def step(self, state, name, value):
        tiles, me, facing = state
        if name in ("left", "right"):
            return tiles, me, (facing + (1 if name == "right" else -1)) % 4
        if (front := _beside(me, facing)) not in tiles:
            return state
        if name == "paint":
            return {**tiles, front: value}, me, facing
        return {**tiles, me: tiles[front]}, front, facing

    def read(self, state, sensor):
        return state[0].get(_beside(*state[1:]))


def _beside(cell, way):
    return cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]


class Generated(DataBox):
    """Random control, strongly connected. Each transition keeps, copies, clears or writes."""

    def __init__(self, seed):
        rng = random.Random(seed)
        count, width = rng.randint(2, 10), rng.randint(2, 6)
        values = range(rng.randint(2, 4))
        writers = ["put", "set"][: rng.choice((1, 1, 2))]
        plain = ["a", "b", "c"][: rng.randint(1, 3)]
        self.actions = (*(action for name in writers for action in family(name, values)), *plain)
        self.sensors = ("x", "y")[: rng.choice((1, 1, 2))]
        keep, letters = rng.choice((0, 0.5, 0.8)), writers + plain

        def sources(name):
            row = [r if rng.random() < keep else rng.randrange(width) for r in range(width)]
            if rng.random() < 0.4:
                row = rng.sample(range(width), width)
            if rng.random() < 0.1:
                row[rng.randrange(width)] = rng.choice(("blank", "zero"))
            if name in writers and rng.random() < 0.8:
                row[rng.randrange(width)] = "written"
            return row

        self.table = {
            (state, name): (rng.randrange(count), sources(name))
            for state in range(count)
            for name in letters
        }
        for state in range(count):
            key = state, rng.choice(letters)
            self.table[key] = (state + 1) % count, self.table[key][1]
        self.shown = {
            (state, sensor): rng.randrange(width) if rng.random() < 0.85 else "blank"
            for state in range(count)
            for sensor in self.sensors
        }
        super().__init__((0, tuple(rng.choices(values, k=width))))

    def step(self, state, name, value):
        target, sources = self.table[state[0], name]
        pool = {"blank": None, "zero": 0, "written": value and int(value)} | dict(
            enumerate(state[1])
        )
        return target, tuple(pool[source] for source in sources)

    def read(self, state, sensor):
        source = self.shown[state[0], sensor]
        return None if source == "blank" else state[1][source]


class Sparse(DataBox):
    """Each control state has its own number of registers, and few states show one."""

    sensors = ("shown",)

    def __init__(self, seed):
        rng = random.Random(seed)
        widths = [rng.randint(1, 4) for _ in range(rng.randint(3, 9))]
        values, letters = "uvw"[: rng.randint(2, 3)], ["put", *"abc"[: rng.randint(2, 3)]]
        self.actions, self.table = (*family("put", values), *letters[1:]), {}
        for state, width in enumerate(widths):
            onward = rng.choice(letters)
            for name in letters:
                target = (state + 1) % len(widths) if name == onward else rng.randrange(len(widths))
                row = [*rng.sample(range(width), width), *rng.choices([*range(width), "-"], k=3)]
                row = row[: widths[target]]
                if name == "put" and rng.random() < 0.6:
                    row[rng.randrange(len(row))] = "written"
                self.table[state, name] = target, row
        self.shown = [0, *(rng.choice((0, "-", "?")) for _ in widths[1:])]
        super().__init__((0, ("-",) * widths[0]))

    def step(self, state, name, value):
        target, row = self.table[state[0], name]
        pool = {"-": "-", "written": value} | dict(enumerate(state[1]))
        return target, tuple(pool[source] for source in row)

    def read(self, state, sensor):
        return self.shown[state[0]] or state[1][0]


def agrees(model, box, moves=20_000, seed=0):
    """On a fresh walk with bursts, from where both stand; and from the start, if there is one."""
    rng, machine, state = random.Random(seed), model.machine, model.state
    names = [action.partition("(")[0] for action in box.actions]
    kin = [[a for a, other in zip(box.actions, names, strict=True) if other == n] for n in names]
    while moves > 0:
        if machine.start and rng.random() < 0.005:
            box.reset()
            state = machine.start
        members = rng.choice(kin) if rng.random() < 0.5 else [rng.choice(box.actions)]
        for action in rng.choices(members, k=rng.choice((1, 1, 1, 1, 2, 3, rng.randint(1, 25)))):
            box.act(action)
            state, moves = machine.step(state, action), moves - 1
            if machine.output(state) != tuple(map(box.sense, box.sensors)):
                return False
    return True
