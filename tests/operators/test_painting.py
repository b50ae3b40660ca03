"""The built-ins that make maps, on examples and in a world, against numpy."""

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


def test_neighbours_are_counted():
    table = worldsdsl.load("std.transforms").operators("Transforms")
    (operator,) = (each for each in table.operators if each.name == "Neighbours")
    masks = [np.random.default_rng(0).random((9, 9)) < density for density in (0.2, 0.5, 0.9)]
    around = [
        ndimage.convolve(m.astype(int), np.ones((3, 3), int), mode="constant") - m for m in masks
    ]
    column = read_inputs([{"m": mask} for mask in masks])["m"]
    for count in range(9):
        assert np.array_equal(to_values(operator.kernel(count, column)), np.equal(around, count))
