"""The built-ins that make maps, on examples and in a world, against numpy."""

from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import worldsdsl
from tests.induce.support import written
from worldsdsl.core.boards import Frame
from worldsdsl.core.columns import to_values
from worldsdsl.core.examples import in_frame, read_inputs


def swollen(grid):
    result = grid.copy()
    for symbol in np.unique(grid):
        result[ndimage.binary_dilation(grid == symbol)] = symbol
    return result


BODIES = {
    'paint(p, cells(p, "a"), "z")': lambda g: np.where(g == "a", "z", g),
    'paint(p, cells(p, "a"), select(p, [-1 - r for r in 0..p.rows - 1], 0..p.cols - 1))': (
        lambda g: np.where(g == "a", g[::-1], g)
    ),
    "paint(p, [dilate(cells(p, s), 4) for s in symbols(p)], symbols(p))": swollen,
    "select(p, [0, 0, 7], [-1, 0])": lambda g: g[np.ix_([0, 0, 7 % len(g)], [-1, 0])],
    "transpose(p)": np.transpose,
}
GRIDS = [
    np.random.default_rng(seed).choice(list("abc"), size)
    for seed, size in enumerate([(3, 4), (1, 1), (9, 8), (2, 9)])
]


@pytest.mark.parametrize("body", BODIES)
def test_on_examples_of_mixed_sizes(body, tmp_path):
    (operator,) = written(
        tmp_path, f"operators Mine:\n    op It(p: Map) -> Map = {body}\n"
    ).operators
    made = to_values(operator.kernel(in_frame(read_inputs(GRIDS), Frame(9, 9))["P"]))
    assert [grid.tolist() for grid in made] == [BODIES[body](grid).tolist() for grid in GRIDS]


@pytest.mark.parametrize("body", BODIES)
def test_in_a_world(body, tmp_path):
    rows = "\n        ".join(map("".join, GRIDS[0]))
    (tmp_path / "w.dsl").write_text(f'''world W:
    type Thing = a "a" | b "b" | c "c"
    state p: Thing[grid(3, 4)] = """
        {rows}
        """
    action wait: pass
    sensor made = {body}
''')
    box = worldsdsl.load(tmp_path / "w.dsl").world("W").start()
    assert list(box.sense("made")) == list(map("".join, BODIES[body](GRIDS[0])))


@cache
def transforms():
    return worldsdsl.load("std.transforms").operators("Transforms")


def test_neighbours_are_counted():
    (operator,) = (each for each in transforms().operators if each.name == "Neighbours")
    masks = [np.random.default_rng(0).random((9, 9)) < density for density in (0.2, 0.5, 0.9)]
    around = [
        ndimage.convolve(m.astype(int), np.ones((3, 3), int), mode="constant") - m for m in masks
    ]
    column = read_inputs([{"m": mask} for mask in masks])["m"]
    for count in range(9):
        assert np.array_equal(to_values(operator.kernel(count, column)), np.equal(around, count))


def blotted(grid):
    grid = grid.copy()
    grid[3:5, 2:4] = 9
    return grid


SMALL = np.array([[1, 0, 2], [0, 3, 0]])
CORNER = np.random.default_rng(0).integers(1, 7, (6, 6))
MOSAIC = np.block([[CORNER, CORNER[:, ::-1]], [CORNER[::-1], CORNER[::-1, ::-1]]])[1:, 2:]
WEAVE = np.tile([[1, 2, 3], [4, 5, 1]], (5, 3))
RULED = np.array([[1, 1, 8, 2], [8, 8, 8, 8], [3, 3, 8, 4], [3, 3, 8, 4]])
MAPS = [
    *(("Turn", (k,), SMALL, np.rot90(SMALL, -k)) for k in (1, 2, 3)),
    ("Unfold", ("north",), SMALL, np.vstack([SMALL[::-1], SMALL])),
    ("Unfold", ("east",), SMALL, np.hstack([SMALL, SMALL[:, ::-1]])),
    ("Quarter", (2,), WEAVE[:8, :2], WEAVE[4:6, :2]),
    ("Nest", (), SMALL, np.kron(SMALL > 0, SMALL)),
    ("Panels", (), RULED, [[1, 2], [3, 4]]),
    ("Ranking", (), [[0, 0, 0, 5], [7, 7, 7, 2], [2, 0, 0, 0]], [[7], [2], [5]]),
    ("Restore", (), blotted(MOSAIC), MOSAIC),
    ("Hidden", (), blotted(MOSAIC), MOSAIC[3:5, 2:4]),
    ("Repeat", (), blotted(WEAVE) % 9, WEAVE),
    ("Continue", (0,), WEAVE * np.isin(range(10), (3, 4, 5))[:, None], WEAVE),
]


@pytest.mark.parametrize(("name", "member", "given", "wanted"), MAPS)
def test_a_transform_gives_what_numpy_does(name, member, given, wanted):
    (operator,) = (each for each in transforms().operators if each.name == name)
    (made,) = to_values(
        operator.kernel(*member, in_frame(read_inputs([given]), Frame(12, 12))["P"])
    )
    assert np.array_equal(made.astype(int), wanted)
