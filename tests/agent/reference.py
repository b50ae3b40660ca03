"""The box world, its three goals and shortest paths, written apart from the product."""

TURNSTILE = """digraph {
    __start0 -> locked
    locked -> open [label="coin/click"]; locked -> locked [label="push/stuck"]
    open -> open [label="coin/refund"]; open -> locked [label="push/pass"]
}"""
STEPS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}
ACTIONS = [f"{verb}({way})" for verb in ("go", "jump", "push") for way in STEPS]


def places(grid, symbol):
    return [(r, c) for r, row in enumerate(grid) for c, each in enumerate(row) if each == symbol]


def step(grid, action):
    verb, way = action.rstrip(")").split("(")
    ((row, col),), (down, right) = places(grid, "A"), STEPS[way]
    cells = {(r, c): symbol for r, line in enumerate(grid) for c, symbol in enumerate(line)}
    near, far = (row + down, col + right), (row + 2 * down, col + 2 * right)
    if verb == "go" and cells.get(near) == ".":
        cells |= {(row, col): ".", near: "A"}
    if verb == "jump" and cells.get(far) == ".":
        cells |= {(row, col): ".", far: "A"}
    if verb == "push" and (cells.get(near), cells.get(far)) == ("B", "."):
        cells |= {(row, col): ".", near: "A", far: "B"}
    return tuple("".join(cells[r, c] for c in range(len(line))) for r, line in enumerate(grid))


def touch(some, others):
    return any(abs(r - s) + abs(c - d) == 1 for r, c in some for s, d in others)


def clusters(grid):
    found = []
    for box in places(grid, "B"):
        joined = [each for each in found if touch(each, [box])]
        found = [each for each in found if each not in joined]
        found.append([box, *(cell for each in joined for cell in each)])
    return sorted(found, key=min)


# Each goal in the language, and in Python.
GOALS = {
    "F1": (
        "any(dilate(cells(board, agent), 4) & cells(board, tree))",
        lambda grid: touch(places(grid, "A"), places(grid, "T")),
    ),
    "F2": (
        "let parts = components(cells(board, box), 4), sizes = [count(m) for m in parts] in "
        "any(parts[position(sizes, max(sizes))] & dilate(cells(board, tree), 4))",
        lambda grid: touch(max(clusters(grid), key=len), places(grid, "T")),
    ),
    "one cluster": (None, lambda grid: len(clusters(grid)) == 1),
}


def after(grid, actions):
    for action in actions:
        grid = step(grid, action)
    return grid


def fewest_moves(grid, goal):
    level, seen, moves = {grid}, {grid}, 0
    while level and not any(map(goal, level)):
        level = {step(each, action) for each in level for action in ACTIONS} - seen
        seen |= level
        moves += 1
    return moves if level else None


def fewest_inputs(path):
    """For each output of a DOT machine, as AALpy reads it, the fewest inputs that end in it."""
    from aalpy.utils import load_automaton_from_file

    machine = load_automaton_from_file(path, "mealy")
    fewest, level = {}, {machine.initial_state}
    for moves in range(1, len(machine.states) + 1):
        for output in (output for state in level for output in state.output_fun.values()):
            fewest.setdefault(output.strip(), moves)
        level = {target for state in level for target in state.transitions.values()}
    return fewest
