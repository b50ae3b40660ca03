"""Random rules on bit planes, against the scalar back end."""

import random

import numpy as np
import pytest

from tests.backends.programs import load_text
from tests.backends.test_agreement import check_world

SHAPES = [
    (1, 1),
    (1, 2),
    (2, 2),
    (2, 4),
    (4, 4),
    (4, 8),
    (5, 7),
    (8, 8),
    (1, 70),
    (3, 65),
    (12, 13),
]
# For the type of the entries: three of its values.
ENTRIES = {
    "0..2": "0 1 2",
    "0..7": "5 0 2",
    "0..100": "0 3 100",
    "-5..5": "0 -5 1",
    "0..70000": "70000 0 256",
    "Symbol": '"." "#" "\u00e9"',
    "bool": "true false true",
    "float": "0.5 1.0 2.0",
}
# What may read or write a table while it is held as planes.
BETWEEN = [
    "t[0, 0] = own",
    "t[0, 0] = b",
    "reward count(cells(t, own))",
    "reward count(cells(t, c))",
    "for at in dilate(cells(t, a), 4): t[at] = c",
    "for at in cells(t, b): t[at] = a if t[at + d] == c else own",
]


def rule(rng, names):
    rows, cols = rng.choice([1, 1, 2, 3]), rng.randint(1, 4)
    tests = [*names, "_", "_", "x", *(f"({one} | {other})" for one in names for other in "ab")]
    before, after = (rng.choices(side, k=rows * cols) for side in (tests, [*names, "_", "x"]))
    before[0] = f"(x: {rng.choice([*names, '_'])})"
    edges = [(int(rng.random() < 0.1), int(rng.random() < 0.1)) for _ in "rc"]
    sides = (np.array(side, object).reshape(rows, cols) for side in (before, after))
    framed = (np.pad(side, edges, constant_values="none") for side in sides)
    return " -> ".join(" / ".join(map(" ".join, side)) for side in framed)


def statement(rng):
    names = rng.choice([["a", "b"], ["a", "b", "c"], ["a", "c", "own"]])
    way = rng.choice(["d", "d", "north", "east", "west"])
    head = f"rewrite {rng.choice(['all', ''])} t along {way}:"
    rules = [rule(rng, names) for _ in range(rng.randint(1, 3))]
    lines = [head, *(f" {each}" for each in rules), *[" else: reward 1"] * rng.randint(0, 1)]
    if rng.random() < 0.3:
        lines = ["if pick != 1:", *(f" {line}" for line in lines)]
    if way != "d" and rng.random() < 0.2:
        lines = [
            "for e in Dir:",
            *(f" {line}".replace(f"along {way}", "along e") for line in lines),
        ]
    return [*lines, *rng.sample(BETWEEN, rng.randint(0, 2))]


def world_text(rng):
    entry = rng.choice(list(ENTRIES))
    constants = (
        f"const {n}: {entry} = {v}" for n, v in zip("abc", ENTRIES[entry].split(), strict=True)
    )
    body = [
        f"let t: ({entry})[Cell] = [[a, b, c][board[at]] for at in Cell]",
        f"let own: {entry} = [a, b, c][pick]",
        *(line for _ in range(rng.randint(1, 3)) for line in statement(rng)),
        "board = [0 if t[at] == a else 1 if t[at] == b else 2 for at in Cell]",
    ]
    members = [
        f"type Cell = {rng.choice(['grid', 'torus'])}{rng.choice(SHAPES)}",
        *constants,
        "state board: (0..2)[Cell] = random",
        "state pick: 0..2 = random",
        "sensor shown = pick",
        "action go(d: Dir):",
        *(f" {line}" for line in body),
    ]
    return "\n ".join(["world W:", *members])


@pytest.mark.parametrize(
    ("rule", "way", "rows"),
    [
        ("1 none -> 0 none", "east", ["110", "110"]),
        ("1 none -> 0 _", "north", ["000", "111"]),
        ("none / 1 -> none / 0", "east", ["000", "111"]),
        ("none / 1 -> none / 0", "south", ["110", "110"]),
        ("none 1 1 / none none none -> none 1 0 / _ _ _", "east", ["111", "101"]),
        ("none 1 1 none -> none 0 0 none", "east", ["111", "111"]),
    ],
)
def test_none_lies_off_the_grid(rule, way, rows):
    world = load_text(
        f"world W:\n state t: (0..1)[grid(2, 3)] = 1\n sensor view = t\n"
        f" action go: rewrite all t along {way}: {rule}\n"
    ).world("W")
    assert world.step(world.start().state, "go") == (tuple(map(int, "".join(rows))),)


@pytest.mark.parametrize(
    ("rule", "way", "before", "after"),
    [
        ('"A" "B"* "." -> "." _* "x"', "east", "ABBB..", ".BBBx."),
        ('"A" "B"* "." -> "." _* "x"', "east", "A.B...", ".xB..."),
        ('"A" "B"* "." -> "." _* "x"', "east", ".ABBBB", ".ABBBB"),
        ('"A" "."* (x: ".") -> x "-"* "A"', "west", "#...A.", "#A--.."),
        ('"A" / "."* / none -> "x" / "x"* / none', "north", "A.A...", "A.xxxx"),
    ],
)
def test_a_star_is_the_longest_run(rule, way, before, after):
    world = load_text(
        f'world W:\n state t: Map = "{before}"\n sensor view = t\n'
        f" action go: rewrite t along {way}: {rule}\n"
    ).world("W")
    assert world.read(world.step(world.start().state, "go"), "view") == (after,)


@pytest.mark.parametrize("seed", range(40))
def test_random_rules(seed):
    check_world(load_text(world_text(random.Random(seed))).world("W"), seed, steps=1)
