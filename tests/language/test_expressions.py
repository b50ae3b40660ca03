import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from worldsdsl.runtime.grid import Grid

SETTING = '''
type Cell = grid(2, 3)
type Ring = torus(2, 3)
type Colour = red "r" | green "g" | blue "b"
state me: Cell = (0, 2)
state wrapped: Ring = (0, 2)
state hour: mod 12 = 11
state n: 1..5 = 2
state maybe: Colour? = none
state tile: Colour[Cell] = """
    rgb
    rrg
    """
state score: (0..9)[1..3] = [7, 8, 9]
state seen: bool[Colour, Dir] = false
action wait: pass
def double(x: int, plus = 0) = 2 * x + plus
def sign(x: int) -> int:
    if x < 0: return -1
    let zero = x == 0
    return 0 if zero else 1
'''

CASES = [
    ("1 + 2 * 3 - -4", 11),
    ("-7 // n", -4),
    ("-7 % n", 1),
    ("7 / n", 3.5),
    ("abs(1 - n)", 1),
    ("1 < n <= 2", True),
    ("not n == 2 or n == 2 and false", False),
    ("hour + 3", 2),
    ("-hour", 1),
    ("int(hour) + 3", 14),
    ("next(blue)", "red"),
    ("prev(north)", "west"),
    ("red < blue", True),
    ("me + east", None),
    ("me + east + west", None),
    ("me + south + west", (1, 1)),
    ("me - east", (0, 1)),
    ("me + (1, -2)", (1, 0)),
    ("wrapped + east", (0, 0)),
    ("wrapped + north", (1, 2)),
    ("me + east in Cell", False),
    ("me.row + me.col + tile.rows * tile.cols", 8),
    ("tile[me]", "blue"),
    ("tile[1, 2]", "green"),
    ("tile[me + north]", None),
    ("tile[me + north] == red", False),
    ('tile[me] == "b"', True),
    ('tile[me] in "rg"', False),
    ("tile", ("rgb", "rrg")),
    ("score[n]", 8),
    ("seen[red, west]", False),
    ("maybe == none", True),
    ("maybe in [red, green]", False),
    ("maybe not in Colour", True),
    ("n in 2..3", True),
    ("9 in score", True),
    ("cells(tile, red)", ("#..", "##.")),
    ('~cells(tile, "rg")', ("..#", "...")),
    ("me + east in cells(tile, blue)", False),
    ("only(cells(tile, blue))", (0, 2)),
    ("first(cells(tile, green))", (0, 1)),
    ("first(x for x in score if x > 9)", None),
    ("mask(me, me + west, me + east)", (".##", "...")),
    ("[count(part) for part in components(cells(tile, green), 4)]", (1, 1)),
    ("len(components(cells(tile, green), 8))", 1),
    ("count(x > 7 for x in score)", 2),
    ("sum(score)", 24),
    ("max(n, 4, 3) + min(score)", 11),
    ("max([x for x in score if x < n], default = -1)", -1),
    ("[a * b for a in 1..n for b in a..n]", (1, 2, 4)),
    ("[i * x for i, x in enumerate(score)]", (0, 8, 18)),
    ("[a + b for a, b in zip(score, [1, 2, 3])][-1]", 12),
    ("sorted([3, n] + [n]) == [2, 2, 3] and distinct([n, n]) == [2]", True),
    ("accumulate(score)", (7, 15, 24)),
    ("position(score, 9)", 2),
    ("position(score, 10 * n)", -1),
    ("tile[me] in (red, Colour.blue)", True),
    ("1 < n + 1 < 3", False),
    ("all(cells(tile, red) | ~cells(tile, red))", True),
    ("let a = n + 1, b = a * a in b - a", 6),
    ("double(n) + double(plus = 1, x = 10)", 25),
    ("[sign(x - n) for x in 1..3]", (-1, 0, 1)),
    ('"low" if n < 3 else "high"', "low"),
]


@pytest.mark.parametrize(("expression", "expected"), CASES, ids=[case[0] for case in CASES])
def test_value(world, expression, expected):
    value = world(f"{SETTING}sensor probe = {expression}").start().sense("probe")
    assert (value, type(value)) == (expected, type(expected))


@st.composite
def boards(draw):
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    bits = draw(st.lists(st.booleans(), min_size=rows * cols, max_size=rows * cols))
    return np.array(bits).reshape(rows, cols)


def packed(board):
    return sum(1 << int(cell) for cell in np.flatnonzero(board))


@given(boards(), st.sampled_from([4, 8]))
def test_masks_agree_with_scipy(board, neighbours):
    grid, structure = (
        Grid(*board.shape, False),
        ndimage.generate_binary_structure(2, neighbours // 4),
    )
    labels, count = ndimage.label(board, structure)
    parts = tuple(packed(labels == label) for label in range(1, count + 1))
    assert grid.components(packed(board), neighbours) == parts
    assert grid.dilate(packed(board), neighbours) == packed(
        ndimage.binary_dilation(board, structure)
    )
    assert grid.flood(packed(board), 1) == packed(np.logical_or.accumulate(board, axis=1))
    assert grid.mirror(packed(board), 0) == packed(board[::-1])
    assert grid.mirror(packed(board), 1) == packed(board[:, ::-1])


@given(boards())
def test_shifts_wrap_on_a_torus(board):
    torus = Grid(*board.shape, True)
    for direction, (by, axis) in enumerate([(-1, 0), (1, 1), (1, 0), (-1, 1)]):
        assert torus.shift(packed(board), direction) == packed(np.roll(board, by, axis))
