"""A typed table of batched operators: all that a concept learner knows of a library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from .boards import Boards, Bools, Cell, Direction
from .columns import Column, Lists, Maps
from .objects import Declared, Objects

Sort = str  # spelled as in the language: "bool", "int", "Mask", "Map", "list[Mask]"
BOOL, INT, MASK, MAP = "bool", "int", "Mask", "Map"
FLOAT, TEXT = "float", "text"  # a missing number is a float, NaN; text is the name of a class
GRIDS = (MASK, MAP)

Constant = bool | int | str | Direction | Cell  # a plain string is a symbol


def list_of(sort: Sort) -> Sort:
    return f"list[{sort}]"


def is_list(sort: Sort) -> bool:
    return sort.startswith("list[")


def sort_of(column: Column) -> Sort:
    match column:
        case Boards():
            return MASK
        case Maps():
            return MAP
        case Lists():
            return list_of(sort_of(column.items))
        case Objects():
            return column.declared or f"record({', '.join(column.names)})"
    return {"b": BOOL, "f": FLOAT, "U": TEXT}.get(column.dtype.kind, INT)


class Each(Enum):
    """Values of a family's parameter that depend on the data."""

    SYMBOL = "symbol"
    CELL = "cell"
    READING = "reading"  # of a field of some records


Domain = Each | Sequence[Constant]


class Partial(NamedTuple):
    """The result of a kernel that has no value on some rows; `column` holds anything there."""

    column: Column
    defined: Bools


@dataclass(frozen=True, eq=False)
class Operator:
    """One overload of one name.

    `kernel(*parameters, *fitted, *inputs)` returns a column or a `Partial`. Parameters are plain
    constants, one from each domain of `family`; the others are columns of one length, which may
    be zero. A kernel is pure, treats each row alone, and neither raises nor changes its arguments.

    A terminal has `fit(*parameters, *collections)`. A collection is a `Lists` column whose row
    holds all the training values of one input. It returns a sequence of plain columns
    (or `Partial`s), one for each fitted constant, with a row for each row of the collections.
    """

    name: str
    inputs: tuple[Sort, ...]
    output: Sort
    kernel: Callable[..., Column | Partial]
    family: tuple[Domain, ...] = ()
    fit: Callable[..., Sequence[Column | Partial]] | None = None
    constants: tuple[str, ...] = ()  # the names of its parameters, then of what it fits
    declaration: str = ""  # as it was written, with its comment
    supervised: bool = False  # its `fit` takes the labels, as one more collection, of `bool`
    records: tuple[Declared, ...] = ()  # the types of the lists of records that it takes
    form: str = ""  # how the language writes it, if not as a call: "{1} if {0} else {2}"

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.inputs)}) -> {self.output}"


@dataclass(frozen=True, eq=False)
class OperatorTable:
    """Operators in activation order."""

    name: str
    operators: tuple[Operator, ...]
