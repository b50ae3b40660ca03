"""Random arguments for operators, as plain values and as columns."""

import numpy as np
from hypothesis import strategies as st

from worldsdsl.core.boards import Boards
from worldsdsl.core.columns import Lists, Maps, to_values
from worldsdsl.core.operators import Each, Partial

SYMBOLS = ".AB"
# Every small size, and sizes on both sides of one and of two 64-bit words.
SIZES = st.one_of(
    st.tuples(st.integers(1, 6), st.integers(1, 6)),
    st.sampled_from([(1, 1), (7, 9), (8, 8), (5, 13), (1, 70), (66, 1), (8, 16), (3, 43)]),
)
MIXED_SIZES = st.lists(st.tuples(st.integers(1, 10), st.integers(1, 10)), min_size=2, max_size=4)
BATCHES = st.one_of(SIZES.map(lambda size: [size] * 3), MIXED_SIZES)
NUMBERS = [*range(-3, 12), 40, 100, 101, -(2**40), 2**40, 3 * 2**60]


def random_value(rng, sort, size, length):
    """Lists mostly have the given length, so that two of them can be walked in step."""
    if sort.startswith("list["):
        length = length if rng.random() < 0.8 else rng.randrange(4)
        return [random_value(rng, sort[5:-1], size, length) for _ in range(length)]
    if sort == "Map":
        return ["".join(rng.choices(SYMBOLS, k=size[1])) for _ in range(size[0])]
    if sort == "Mask":
        density = rng.choice([0, 0.1, 0.5, 0.7, 0.9, 1])
        return {(r, c) for r in range(size[0]) for c in range(size[1]) if rng.random() < density}
    if sort == "float":
        return rng.choice([-1.5, 0.0, 2.25, 7.0, np.nan])
    return rng.random() < 0.5 if sort == "bool" else rng.choice(NUMBERS)


def random_rows(rng, sorts, sizes):
    lengths = [rng.randrange(4) for _ in sizes]
    return [
        [random_value(rng, sort, size, length) for sort in sorts]
        for size, length in zip(sizes, lengths, strict=True)
    ]


def random_parameter(rng, domain, frame):
    if domain is Each.CELL:
        return rng.randrange(frame[0] + 1), rng.randrange(frame[1] + 1)
    return rng.choice(SYMBOLS + "?" if domain is Each.SYMBOL else domain)


def frame_of(sizes):
    return tuple(map(max, zip(*sizes, strict=True)))


def column(sort, values, sizes, frame):
    if sort.startswith("list["):
        item_sizes = [size for size, value in zip(sizes, values, strict=True) for _ in value]
        items = column(sort[5:-1], [item for value in values for item in value], item_sizes, frame)
        ground = column("Mask", [set()] * len(sizes), sizes, frame) if "Mask" in sort else None
        return Lists(np.array([len(value) for value in values], np.int64), items, ground)
    if sort == "Map":
        planes = {s: [cells_holding(rows, s) for rows in values] for s in SYMBOLS}
        return Maps({s: column("Mask", masks, sizes, frame) for s, masks in planes.items()})
    if sort != "Mask":
        return np.array(values, {"bool": np.bool_, "float": np.float64}.get(sort, np.int64))
    cells, area = np.zeros((2, len(values), *frame), np.bool_)
    for number, (mask, (rows, cols)) in enumerate(zip(values, sizes, strict=True)):
        area[number, :rows, :cols] = True
        for row, col in mask:
            cells[number, row, col] = True
    return Boards.from_cells(cells, area[:1] if len(set(sizes)) == 1 else area)


def cells_holding(rows, symbol):
    return {(r, c) for r, row in enumerate(rows) for c, each in enumerate(row) if each == symbol}


def call(operator, parameters, rows, sizes):
    """The kernel's result for each row as a plain value, or None where it has none."""
    by_argument = zip(operator.inputs, zip(*rows, strict=True), strict=True)
    columns = [column(sort, values, sizes, frame_of(sizes)) for sort, values in by_argument]
    result = operator.kernel(*parameters, *columns)
    result, defined = result if isinstance(result, Partial) else (result, [True] * len(rows))
    return [
        _plain(value, size) if has_value else None
        for value, size, has_value in zip(to_values(result), sizes, defined, strict=True)
    ]


def _plain(value, size):
    if isinstance(value, list):
        return [_plain(item, size) for item in value]
    if not isinstance(value, np.ndarray):
        return value
    assert value.shape == size
    if value.dtype == np.bool_:
        return set(map(tuple, np.argwhere(value).tolist()))
    return ["".join(row) for row in value]
