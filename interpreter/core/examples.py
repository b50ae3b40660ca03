"""Labelled examples: grids, or what a world's sensors show."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from math import isqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .boards import Boards, Bools, Frame, Index, Ints
from .columns import Column, Lists, Maps, framed, grid_of, take, to_values
from .drawable import Drawable
from .errors import InputError
from .objects import Objects
from .operators import TEXT, Sort, sort_of

GRID = "P"  # the name of the input when it is one grid, as in the 2010 paper
OBJECTS = "objects"  # and when it is one list of records
MAX_SYMBOLS = 256
MAX_CELLS = 128 * 128

# A grid (equal-length strings, rows of symbols or a 2-D array), or a mapping from each sensor's
# name to a bool, a number, a date, a grid, a mask (rows of bool) or a list of records (dicts).
# A lone string is a grid of one cell. None and NaN are missing readings.
Percept = Any
Inputs = Mapping[str, Column]
Rows = Literal["strings", "numbers", "lists"]  # how the rows of a grid are written
MISSING = "?"  # the name that stands for a missing one

_RECORDS = "a list of records"
_NUMBERS = (int, float, np.integer, np.floating, type(None))


@dataclass(frozen=True, eq=False)
class Examples(Drawable):
    """Percepts as they were given, the same as columns, and the label of each."""

    percepts: Sequence[Percept]
    inputs: Inputs
    labels: Column  # truth values, whole numbers, names of classes, masks or maps
    rows: Rows = "lists"  # of labels that are maps

    @classmethod
    def of(cls, percepts: Iterable[Percept], labels: Iterable[object]) -> "Examples":
        given, targets = as_list(percepts, "examples"), as_list(labels, "labels")
        if len(given) != len(targets):
            raise InputError(f"there are {len(given)} examples but {len(targets)} labels")
        inputs, column = read_inputs(given), _labels(targets)
        if not isinstance(column, Boards | Maps):
            return cls(given, inputs, column)
        frame = _square(max(*frame_of(inputs), *grid_of(column).frame))
        return cls(given, in_frame(inputs, frame), framed(column, frame), _rows(targets[0]))

    @property
    def sort(self) -> Sort:
        """Of the labels."""
        return sort_of(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, index: Ints) -> "Examples":
        percepts = [self.percepts[i] for i in index.tolist()]
        return Examples(
            percepts, take_inputs(self.inputs, index), take(self.labels, index), self.rows
        )


def plain_values(column: Column, rows: Rows) -> list[Any]:
    """Labels as a user would write them. A grid is a list of rows."""
    values = to_values(column)
    if isinstance(column, Maps) and rows == "strings":
        if all(len(symbol) == 1 for symbol in column.planes):
            return [list(map("".join, grid)) for grid in values]
    elif isinstance(column, Maps) and rows == "numbers":
        with suppress(ValueError):
            return [grid.astype(int).tolist() for grid in values]
    return [grid.tolist() for grid in values] if isinstance(column, Boards | Maps) else values


def frame_of(inputs: Inputs) -> Frame:
    grids = (grid_of(c) for c in inputs.values() if isinstance(c, Boards | Maps))
    return next((grid.frame for grid in grids), Frame(1, 1))


def in_frame(inputs: Inputs, frame: Frame) -> Inputs:
    return {name: framed(column, frame) for name, column in inputs.items()}


def _square(side: int) -> Frame:
    """Room to turn any grid on its side."""
    if side * side > MAX_CELLS:
        raise InputError(
            f"where labels are grids, a side is at most {isqrt(MAX_CELLS)}, not {side}"
        )
    return Frame(side, side)


def take_inputs(inputs: Inputs, index: Index) -> Inputs:
    return {name: take(column, index) for name, column in inputs.items()}


def is_table(inputs: Inputs) -> bool:
    """Whether no reading is a grid of more than one cell."""
    return frame_of(inputs) == (1, 1)


def board_words(inputs: Inputs) -> int:
    """How many words one board takes; 0 if there are no grids."""
    grids = [c.blank if isinstance(c, Maps) else c for c in inputs.values()]
    return max((len(grid.words) for grid in grids if isinstance(grid, Boards)), default=0)


def read_inputs(percepts: Iterable[Percept]) -> Inputs:
    """A column for each sensor. A lone grid is named `P`, whatever its sensor is called.

    The columns of a matrix of numbers are named `x1`, `x2` and so on.
    """
    given = as_list(percepts, "examples")
    if not given:
        raise InputError("there are no examples")
    if _kind(next((p for p in given if not isinstance(p, list) or p), None)) == _RECORDS:
        given = [{OBJECTS: percept} for percept in given]
    if all(map(_is_row, given)):
        given = [{f"x{n}": x for n, x in enumerate(row, 1)} for row in given]
    if not isinstance(given[0], Mapping):
        return _columns({GRID: [_grid(grid, f"example {n}") for n, grid in enumerate(given, 1)]})
    names = list(given[0])
    if not names:
        raise InputError("example 1 has no sensors")
    for name in {"true", "false"}.intersection(names):
        raise InputError(f"a sensor cannot be named {name}, which a concept reads as a constant")
    for number, percept in enumerate(given, 1):
        if not isinstance(percept, Mapping) or percept.keys() != given[0].keys():
            raise InputError(f"example {number} does not have the sensors of example 1: {names}")
    readings = {str(name): _readings(name, [p[name] for p in given]) for name in names}
    inputs = _columns(readings)
    texts = {name: column for name, column in inputs.items() if sort_of(column) == TEXT}
    inputs |= {
        name: as_names(column, frame_of(inputs))
        for name, column in texts.items()
        if len(np.unique(column)) <= MAX_SYMBOLS
    }
    first = next(iter(inputs.values()))
    return {GRID: first} if len(inputs) == 1 and isinstance(first, Maps) else inputs


def as_names(texts: NDArray[np.str_], frame: Frame) -> Maps:
    """A name is held as a grid of one cell. Text with too many different names stays text."""
    cell = Boards.from_cells(*[np.ones((1, 1, 1), np.bool_)] * 2).framed(frame)
    names, numbers = np.unique(texts, return_inverse=True)
    return Maps({name: cell.only_if(numbers == n) for n, name in enumerate(names.tolist())})


def _is_row(percept: Percept) -> bool:
    """Of a matrix of numbers."""
    if isinstance(percept, np.ndarray):
        return percept.ndim == 1 and percept.dtype.kind in "iuf"
    plain = isinstance(percept, list | tuple) and len(percept) > 0
    return plain and all(_kind(cell) in ("a number", "missing") for cell in percept)


def as_list(items: Iterable[Any], what: str) -> list[Any]:
    if hasattr(items, "columns") and hasattr(items, "to_dict"):  # a pandas DataFrame
        return list(items.to_dict("records"))
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"the {what} must be a list, not {type(items).__name__}")
    return list(items)


def _labels(labels: list[Any]) -> Column:
    if set(map(type, labels)) <= {bool, np.bool_}:
        return np.array(labels, np.bool_)
    kinds = [_kind(label).replace("a bool", "a number") for label in labels]
    for number, (label, kind) in enumerate(zip(labels, kinds, strict=True), 1):
        if not _is_label(label, kind):
            raise InputError(
                f"example {number} has the label {label!r}; use a bool, a whole number, "
                "the name of a class or a grid"
            )
        if kind != kinds[0]:
            raise InputError(f"the label is {kinds[0]} in example 1 but {kind} in example {number}")
    if kinds[0] == "a name":
        return np.array(labels, np.str_)
    if kinds[0] == "a grid":
        return _columns({"the label": _readings("the label", labels)})["the label"]
    return np.array(labels, np.bool_ if set(labels) <= {0, 1} else np.int64)


def _is_label(label: Any, kind: str) -> bool:
    if kind == "a name":  # which the language must be able to quote
        return bool(label.strip()) and label.isprintable() and not {"'", '"'} <= set(label)
    return (
        bool(abs(label) < 2**62 and label == int(label)) if kind == "a number" else kind == "a grid"
    )


def _rows(grid: Any) -> Rows:
    if isinstance(grid[0], str):
        return "strings"
    return "lists" if isinstance(grid[0][0], str) else "numbers"


@dataclass(slots=True)
class _Grid:
    shape: tuple[int, ...]
    cells: str | NDArray[Any]  # flat; text stays text, which is far quicker to gather


def _readings(name: object, values: list[Any]) -> Column | list[_Grid]:
    kinds = [_kind(value) for value in values]
    if _RECORDS in kinds:
        return _objects(name, values, kinds)
    first, wanted = next(((n, k) for n, k in enumerate(kinds) if k != "missing"), (0, "a number"))
    for number, kind in enumerate(kinds, 1):
        if kind != wanted and (kind != "missing" or wanted == "a grid"):
            raise InputError(
                f"{name} is {wanted} in example {first + 1} but {kind} in example {number}"
            )
    if wanted not in ("a bool", "a number", "a date", "a name", "a grid"):
        raise InputError(
            f"{name} is {values[first]!r} in example {first + 1}; a sensor is a number, a bool, "
            "a date, a name or a grid"
        )
    if wanted == "a bool" and "missing" not in kinds:
        return np.array(values, np.bool_)
    if wanted == "a grid":
        return [_grid(g, f"{name} in example {n}", masks=True) for n, g in enumerate(values, 1)]
    gap = MISSING if wanted == "a name" else None
    values = [gap if k == "missing" else v for v, k in zip(values, kinds, strict=True)]
    if wanted == "a date":  # 9 March 2024 is 20240309
        values = [day and 10_000 * day.year + 100 * day.month + day.day for day in values]
    return np.array(values, np.str_) if wanted == "a name" else _numbers(name, values)


def _objects(name: object, lists: list[Any], kinds: list[str]) -> Lists:
    """A field that some record lacks is missing there."""
    for number, kind in enumerate(kinds, 1):
        if kind != _RECORDS:
            raise InputError(f"{name} is {kind} in example {number}, but elsewhere {_RECORDS}")
    records = [record for each in lists for record in each]
    names, fields = sorted({key for record in records for key in record}, key=str), list[Column]()
    for field in names:
        values = [record.get(field) for record in records]
        held = set(map(_kind, values)) - {"missing"}
        if len(held) < 2 and held <= {"a bool", "a number", "a date", "a name"}:
            fields.append(_readings(field, values))
        else:
            raise InputError(
                f"{field} in {name} is {' and '.join(sorted(held))}; a field is a number, a bool "
                "or a name, the same in every record"
            )
    if records and not names:
        raise InputError(f"the records in {name} have no fields")
    return Lists(np.array(list(map(len, lists))), Objects(tuple(fields), tuple(map(str, names))))


def _numbers(name: object, values: list[Any]) -> NDArray[Any]:
    whole = all(isinstance(value, int | np.integer) for value in values)
    try:
        numbers = np.array(
            list(map(int, values)) if whole else values, np.int64 if whole else float
        )
    except OverflowError:
        raise InputError(f"{name} has a value that does not fit in 64 bits") from None
    if np.isinf(numbers).any():
        raise InputError(f"{name} is infinite in example {np.isinf(numbers).argmax() + 1}")
    return numbers


def _kind(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "a bool"
    if isinstance(value, _NUMBERS):
        return "missing" if value is None or value != value else "a number"
    if isinstance(value, date):
        return "a date" if value == value else "missing"
    if isinstance(value, str):
        return "a name"
    if isinstance(value, list | tuple) and all(isinstance(item, Mapping) for item in value):
        return _RECORDS
    return "a grid" if isinstance(value, Sequence | np.ndarray) else f"a {type(value).__name__}"


def _grid(rows: Any, place: str, masks: bool = False) -> _Grid:
    if isinstance(rows, np.ndarray) and rows.ndim != 2:
        rows = rows.tolist()
    if isinstance(rows, list | tuple) and set(map(type, rows)) == {str}:
        widths = set(map(len, rows))
        if len(widths) == 1 and 0 not in widths:
            return _Grid((len(rows), *widths), "".join(rows))
    cells = rows if isinstance(rows, np.ndarray) else _array(rows, place, masks)
    if not cells.size:
        raise InputError(f"{place} is an empty grid")
    return _Grid(cells.shape, _symbols(cells, place, masks).reshape(-1))


def _array(rows: Any, place: str, masks: bool) -> NDArray[Any]:
    advice = f"{place} is not a grid: give a list of equal-length strings or a 2-D array"
    if not masks:
        advice += ", or a dict of sensor readings"
    if isinstance(rows, str) or not isinstance(rows, Sequence):
        raise InputError(advice)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Sequence | np.ndarray):
            raise InputError(advice)
        if len(row) != len(rows[0]):
            raise InputError(
                f"{place}: row {number} has {len(row)} cells, but row 1 has {len(rows[0])}"
            )
        if not all(np.isscalar(cell) for cell in row):
            raise InputError(advice)
    return np.array([list(row) for row in rows])


def _symbols(cells: NDArray[Any], place: str, masks: bool) -> NDArray[Any]:
    """Numbers become the symbols that spell them, so that 1, 1.0, True and "1" agree."""
    kind = cells.dtype.kind
    if kind == "U" or (kind == "b" and masks):
        return cells
    if kind == "f" and not (np.isfinite(cells) & (cells == np.floor(cells))).all():
        raise InputError(f"{place} holds a number that is not whole; cells are symbols")
    if kind == "O":
        return _symbols(_array(cells.tolist(), place, masks).astype(str), place, masks)
    return cells.astype(np.int64) if kind in "biuf" else cells.astype(str)


def _columns(readings: Mapping[str, Column]) -> dict[str, Column]:
    shapes = {g.shape for grids in readings.values() if isinstance(grids, list) for g in grids}
    frame = Frame(*map(max, zip((1, 1), *shapes, strict=True)))
    if frame.rows * frame.cols > MAX_CELLS:
        raise InputError(
            f"the grids span {frame.rows} x {frame.cols} cells; the limit is {MAX_CELLS:,} in all"
        )
    return {
        name: _grid_column(name, values, frame) if isinstance(values, list) else values
        for name, values in readings.items()
    }


def _grid_column(name: str, grids: list[_Grid], frame: Frame) -> Boards | Maps:
    shapes = np.array([grid.shape for grid in grids])
    sizes = shapes[:1] if (shapes == shapes[0]).all() else shapes
    rows, cols = np.indices(frame, sparse=True)
    area = (rows < sizes[:, :1, None]) & (cols < sizes[:, 1:, None])
    grounds = Boards.from_cells(area, area)
    inside = np.broadcast_to(area, (len(grids), *frame))

    def boards(flat: Bools) -> Boards:
        cells = np.zeros(inside.shape, np.bool_)
        cells[inside] = flat
        return grounds.holding(Boards.from_cells(cells, area[:1]).words)

    flat = _gathered([grid.cells for grid in grids])
    if flat.dtype == np.bool_:
        return boards(flat)
    letters = flat.dtype == np.dtype("U1")
    codes = flat.view(np.uint32) if letters else flat
    found = np.flatnonzero(np.bincount(codes)) if letters else np.unique(codes)
    if len(found) > MAX_SYMBOLS:
        raise InputError(f"{name} has {len(found)} different symbols; the limit is {MAX_SYMBOLS}")
    spell = chr if letters else str
    return Maps({spell(code): boards(codes == code) for code in found.tolist()})


def _gathered(parts: list[Any]) -> NDArray[Any]:
    if all(isinstance(part, str) for part in parts):
        return np.frombuffer("".join(parts).encode("utf-32-le", "surrogatepass"), "<U1")
    return np.concatenate([np.array(list(p)) if isinstance(p, str) else p for p in parts])
