"""Random worlds that are small enough for brute force, and what brute force says of them."""

import itertools
import re

from tests.prove.models import declared
from worldsdsl import RunError

# fmt: off
RULES = {
    "int": [
        "<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> // -2", "<int> % -3", "-<int>",
        "<int> // (2 * <int> + 1)", "<int> % (2 * <int> - 1)", "abs(<int>)", "int(<bool>)",
        "max(<int>, <int>)", "<int> if <bool> else <int>", "count(bits)",
        "held + 0 if held != none else <int>", "sum(i for i in 0..2 if i < <int>)",
    ],
    "bool": [
        "not <bool>", "<bool> and <bool>", "<bool> or <bool>", "<int> < <int>", "<int> == <int>",
        "bits[<int> % 2]", "held == none", "me + east in Cell",
    ],
    "statement": [
        "n = <int> % 5 - 2", "n = max(-2, min(2, <int>))", "n = -n", "turn += <int>", "turn += 1",
        "bits[int(<bool>)] = <bool>", "swap bits[0], bits[1]",
        "held = <int> % 2 if <bool> else none", "if me + east in Cell: me += east", "me = (0, 0)",
        "if <bool>: turn -= 1", "pass",
    ],
    "risk": ["n += <int>", "turn += 2 // <int>", "me += east", "n = held + 0"],
    "episode": ["if <bool>: stop", "if <bool>: reward 1"],
    "chance": [
        "bits[0] = random", "held = random", "choose k in 0..2 if k == 0 or <bool>\n    turn += k",
    ],
}
NAMES = {"int": ["int(n)", "int(n)", "int(turn)", "me.col", "1", "2"], "bool": ["bits[0]", "n < 0"]}
# fmt: on

HEAD = """\
type Cell = grid(1, 2)
state n: -2..2 = {}
state turn: mod 3 = {}
state bits: bool[0..1] = {}
state held: (0..1)? = none
state me: Cell = (0, 0)
"""
SCRAMBLE = """\
start:
    for _ in 1..{}:
        choose way in 0..1
        if way == 0: one()
        else: two()
"""


def world_text(rng):
    def fill(template, depth=2):
        def hole(match):
            if depth == 0 or rng.random() < 0.4:
                return rng.choice(NAMES[match[1]])
            return f"({fill(rng.choice(RULES[match[1]]), depth - 1)})"

        return re.sub(r"<(int|bool)>", hole, template)

    def block(*rare):
        kinds = ["statement"] * rng.randint(1, 2) + [kind for kind in rare if rng.random() < 0.2]
        return "".join(f"    {fill(rng.choice(RULES[kind]))}\n" for kind in kinds)

    def sometimes(text, chance):
        return text if rng.random() < chance else ""

    firsts = [rng.choice([first] * 4 + ["random"]) for first in ("1", "0", "false")]
    return "".join(
        [
            HEAD.format(*firsts),
            f"def one():\n{block()}def two():\n{block('risk')}",
            sometimes(SCRAMBLE.format(rng.randint(1, 6)), 0.3),
            "action a: one()\naction b: two()\n",
            sometimes(
                f"action c when {fill('<bool>')}:\n{block('risk', 'chance', 'episode')}", 0.7
            ),
            fill("sensor s = <bool>\n"),
            sometimes(fill("sensor t = <int> % 2\n"), 0.4),
            sometimes(fill("invariant n != 1 or turn != 0 or <bool>\n"), 0.15),
            sometimes(fill("goal 1 // (<int> + 2) == 0\n"), 0.1),
        ]
    )


def random_world(rng):
    text = world_text(rng)
    return declared(text), text


def afters(world, state, action):
    return {outcome.state for outcome in world.outcomes(state, action)}


def closure(world, states):
    seen = set(states)
    for state in (queue := list(seen)):
        for after in set().union(*(afters(world, state, a) for a in world.actions)) - seen:
            seen.add(after)
            queue.append(after)
    return queue


def shortest_failure(world):
    """The number of moves, or None if nothing fails."""
    length = 0
    try:
        seen = level = set(world.starts())
        while level:
            for state in level:
                [*(world.read(state, s) for s in world.sensors), world.goal and world.goal(state)]
            length += 1
            steps = itertools.product(level, world.actions)
            level = set().union(*(afters(world, *step) for step in steps)) - seen
            seen = seen | level
    except RunError:
        return length
    return None


def figures(world):
    """Of a world that never fails, straight from the definitions."""
    states = closure(world, world.starts())
    moves = [{state: afters(world, state, a) for state in states} for a in world.actions]
    found = {
        "safe": True,
        "states": len(states),
        "strongly_connected": all(_reaches_all(moves, state) for state in states),
        "idle_actions": tuple(
            action
            for action in world.actions
            if all(o[1:] == (s, 0) for s in states for o in world.outcomes(s, action))
        ),
    }
    if any(len(targets) > 1 for move in moves for targets in move.values()):
        return found
    columns = [[states.index(*move[state]) for state in states] for move in moves]
    tests = {tuple(world.read(state, sensor) for state in states) for sensor in world.sensors}
    for test in (queue := list(tests)):
        for longer in {tuple(test[target] for target in column) for column in columns} - tests:
            tests.add(longer)
            queue.append(longer)
    kinds = [tuple(test[number] for test in queue) for number in range(len(states))]
    return found | {
        "diversity": len(tests),
        "distinguishable": len(set(kinds)),
        "permutation": all({kinds[target] for target in c} == set(kinds) for c in columns),
    }


def _reaches_all(moves, state):
    seen = level = {state}
    while level := set().union(*(move[each] for each in level for move in moves)) - seen:
        seen = seen | level
    return len(seen) == len(moves[0])


def is_exact(model, mine, world, state):
    """Whether the model, from its state `mine`, foresees every reading from the world's state."""
    seen = {(mine, state)}
    try:
        for mine, state in (queue := list(seen)):
            if any(model.read(mine, s) != world.read(state, s) for s in world.sensors):
                return False
            for action in world.actions:
                pairs = {(model.step(mine, action), s) for s in afters(world, state, action)}
                queue += pairs - seen
                seen |= pairs
    except RunError:
        return False
    return True
