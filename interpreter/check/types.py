"""The types of the language.

Every value of a finite scalar type is held as an integer: a member as its position, a cell as
`row * cols + col`, a symbol as its code point. `none` is None. A mask is an integer with a bit
for each cell; any other table, a list and a record are tuples.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeGuard


class Atom:
    """A type whose values have no parts.

    A function over all types is a `match` with no default, so that mypy names it when one is added.
    """


@dataclass(frozen=True)
class Basic(Atom):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Range(Atom):
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


@dataclass(frozen=True)
class Mod(Atom):
    size: int

    def __str__(self) -> str:
        return f"mod {self.size}"


@dataclass(frozen=True)
class Enum(Atom):
    members: tuple[str, ...]
    glyphs: tuple[str, ...] = ()  # one for each member, or none at all
    name: str = ""
    shown: tuple[Any, ...] = ()  # what a sensor shows for each member, if not its name

    def __str__(self) -> str:
        return self.name or " | ".join(self.members)


@dataclass(frozen=True)
class Cell(Atom):
    rows: int
    cols: int
    wraps: bool = False
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.name or f"{'torus' if self.wraps else 'grid'}({self.rows}, {self.cols})"


@dataclass(frozen=True)
class Optional:
    plain: Type

    def __str__(self) -> str:
        return "none" if self.plain == NOTHING else f"{_enclosed(self.plain)}?"


@dataclass(frozen=True)
class Table:
    item: Type
    index: Type

    def __str__(self) -> str:
        if isinstance(self.index, Cell) and self.item in (BOOL, SYMBOL):
            kind = "Mask" if self.item == BOOL else "Map"
            return kind if self.index == ANY_CELL else f"{kind} of {self.index}"
        return f"{_enclosed(self.item)}[{self.index}]"


@dataclass(frozen=True)
class List:
    item: Type
    most: int | None = None  # its greatest length, which state must have

    def __str__(self) -> str:
        return f"list[{self.item}]" if self.most is None else f"list[{self.item}, {self.most}]"


@dataclass(frozen=True)
class Struct:
    """What a program declares with `record(...)`."""

    name: str
    names: tuple[str, ...]
    fields: tuple[Type, ...]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Record(Atom):
    """A thing that only experiments handle: a world, a model, a concept, a plan."""

    name: str
    origin: Any = field(default=None, compare=False)  # what the checker knows of a world

    def __str__(self) -> str:
        return self.name


Type = Basic | Range | Mod | Enum | Cell | Optional | Table | List | Struct | Record

BOOL = Basic("bool")
INT = Basic("int")
FLOAT = Basic("float")
TEXT = Basic("text")
SYMBOL = Basic("Symbol")
NOTHING = Basic("nothing")  # the items of `[]`, and what `none` is the absence of
RULES = Basic("rules")  # of a `rewrite`; only ever a constant
NONE = Optional(NOTHING)
DIR = Enum(("north", "east", "south", "west"), name="Dir")
ANY_CELL = Cell(0, 0, name="Cell")  # in an operator: a cell of the example's own grid
MASK = Table(BOOL, ANY_CELL)
MAP = Table(SYMBOL, ANY_CELL)


def _enclosed(type: Type) -> str:
    return f"({type})" if isinstance(type, Range | Mod) or " | " in str(type) else str(type)


def values(type: Type) -> range | None:
    """All values of a finite scalar type, in order."""
    match type:
        case Range(low, high):
            return range(low, high + 1)
        case Mod(size):
            return range(size)
        case Enum(members):
            return range(len(members))
        case Cell(rows, cols) if type != ANY_CELL:
            return range(rows * cols)
        case Basic() | Cell() | Optional() | Table() | List() | Struct() | Record():
            return range(2) if type == BOOL else None


def size(type: Type) -> int:
    """How many values a finite scalar type has, or how many entries a table has."""
    every = values(type.index if isinstance(type, Table) else type)
    return 0 if every is None else every.stop - every.start


def plain(type: Type) -> Type:
    return type.plain if isinstance(type, Optional) else type


def optional(type: Type) -> Optional:
    return Optional(plain(type))


def unbounded(type: Type) -> Type:
    """A list that may grow; any other type as it is."""
    return List(type.item) if isinstance(type, List) else type


def is_integer(type: Type) -> bool:
    return type == INT or isinstance(type, Range | Mod)


def is_number(type: Type) -> bool:
    return type == FLOAT or is_integer(type)


def is_board(type: Type) -> TypeGuard[Table]:
    return isinstance(type, Table) and isinstance(type.index, Cell)


def is_mask(type: Type) -> TypeGuard[Table]:
    return is_board(type) and type.item == BOOL


def is_drawable(type: Type) -> TypeGuard[Table]:
    """Whether it is a Map, or a board of members that have glyphs."""
    return is_board(type) and (
        type.item == SYMBOL or (isinstance(type.item, Enum) and bool(type.item.glyphs))
    )


def inner(type: Type) -> Type | None:
    """The type of what its values hold."""
    match type:
        case Optional(item) | List(item) | Table(item):
            return item
        case Atom() | Struct():
            return None


def grid_of(type: Type) -> Cell | None:
    """The grid that a cell, a board or a list of them lies on."""
    match type:
        case Cell():
            return type
        case Optional(item) | List(item):
            return grid_of(item)
        case Table(item, index):
            return grid_of(index) or grid_of(item)
        case Struct():
            return next(filter(None, map(grid_of, type.fields)), None)
        case Atom():
            return None
