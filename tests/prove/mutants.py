"""Mealy machines with one edge changed, as black boxes and as programs."""

import itertools
import json
import sys

from tests.automata.mealy import Mealy

PROGRAM = """\
import json, sys
actions, rows, reset = json.load(open(sys.argv[1]))
greeting = {"protocol": 1, "actions": actions, "sensors": ["output"], "reset": reset}
print(json.dumps(greeting), flush=True)
node, output = 0, None
for line in sys.stdin:
    request = json.loads(line)
    if "act" in request:
        node, output = rows[node][actions.index(request["act"])]
    elif "reset" in request:
        node, output = 0, None
    print(json.dumps({"id": request["id"], "value": output}), flush=True)
"""


def rows_of(dot):
    return [[(node, output) for node, (output,) in row] for row in dot.machine.transitions]


def changes(rows):
    """Each edge with each other target, and with each other output of the machine."""
    outputs = sorted({output for row in rows for _, output in row})
    for node, action in itertools.product(range(len(rows)), range(len(rows[0]))):
        target, output = rows[node][action]
        yield from (
            (node, action, (other, output)) for other in range(len(rows)) if other != target
        )
        yield from ((node, action, (target, other)) for other in outputs if other != output)


def changed(rows, node, action, edge):
    return [
        *rows[:node],
        [*rows[node][:action], edge, *rows[node][action + 1 :]],
        *rows[node + 1 :],
    ]


def shortest_difference(one, other):
    """The length of the shortest run from the start that tells them apart, or None."""
    depths = {(0, 0): 0}
    for pair in (queue := [(0, 0)]):
        for (here, said), (there, shown) in zip(one[pair[0]], other[pair[1]], strict=True):
            if said != shown:
                return depths[pair] + 1
            if (here, there) not in depths:
                depths[here, there] = depths[pair] + 1
                queue.append((here, there))
    return None


def shows_difference(actions, one, other, moves):
    """Whether the last of the moves from the start gives different outputs."""
    boxes = Mealy(actions, one), Mealy(actions, other)
    for box, move in itertools.product(boxes, moves):
        box.act(move)
    return boxes[0].sense("output") != boxes[1].sense("output")


def command(folder, actions, rows, reset=True):
    (folder / "mealy.py").write_text(PROGRAM)
    (folder / "mealy.json").write_text(json.dumps([actions, rows, reset]))
    return [sys.executable, str(folder / "mealy.py"), str(folder / "mealy.json")]
