"""Between values as compiled code holds them and as Python users and people see them."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from . import maps, types
from .types import BOOL, FLOAT, SYMBOL, TEXT, Atom, Cell, Enum, List, Optional, Struct, Table, Type

MASK_GLYPHS = ".#"


def decoder(type: Type) -> Callable[[Any], Any]:
    """Gives members as names, cells as (row, col), masks and drawable boards as rows of text."""
    match type:
        case Optional(plain):
            inner = decoder(plain)
            return lambda value: None if value is None else inner(value)
        case Enum(members):
            return (type.shown or members).__getitem__
        case Cell(cols=cols):
            return lambda cell: divmod(cell, cols)
        case Table(index=Cell() as grid):
            return _board_decoder(type, grid)
        case Table(item) | List(item):
            inner = decoder(item)
            return lambda items: tuple(map(inner, items))
        case Struct():
            parts = list(map(decoder, type.fields))
            return lambda record: tuple(map(operator.call, parts, record))
        case Atom():
            simple: dict[Type, Callable[[Any], Any]] = {BOOL: bool, FLOAT: float, SYMBOL: chr}
            return int if types.is_integer(type) else simple.get(type, lambda value: value)


def _board_decoder(type: Table, grid: Cell) -> Callable[[Any], Any]:
    size = grid.rows * grid.cols
    rows = [slice(start, start + grid.cols) for start in range(0, size, grid.cols or 1)]

    def split(flat: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(map(flat.__getitem__, rows))

    if type.item == BOOL:
        glyphs = str.maketrans("01", MASK_GLYPHS)
        return lambda mask: split(f"{mask:0{size}b}"[::-1].translate(glyphs))
    if types.is_drawable(type):
        glyph = type.item.glyphs.__getitem__ if isinstance(type.item, Enum) else chr
        return lambda board: split("".join(map(glyph, board)))
    inner = decoder(type.item)
    return lambda board: split(tuple(map(inner, board)))


def encode(type: Type, value: Any) -> Any:
    """The reverse of `decoder`. Raises ValueError where the value is not of the type."""
    match type, value:
        case Optional(plain), _:
            return None if value is None else encode(plain, value)
        case Enum(shown=shown), _ if shown:
            if value in shown:
                return shown.index(value)
        case Enum(members, glyphs), str() if value in members or value in glyphs:
            return (members if value in members else glyphs).index(value)
        case Cell(rows, cols), (int(row), int(col)) if 0 <= row < rows and 0 <= col < cols:
            return row * cols + col
        case Table(index=Cell(rows, cols)), [*lines] if [len(r) for r in lines] == [cols] * rows:
            flat = [entry for line in lines for entry in line]
            if type.item == BOOL:
                return sum(1 << i for i, entry in enumerate(flat) if entry in (True, "#"))
            return tuple(_entry(type.item, entry) for entry in flat)
        case Table(item), [*items] if len(items) == types.size(type) and not types.is_board(type):
            return tuple(encode(item, entry) for entry in items)
        case List(item, most), [*items] if most is None or len(items) <= most:
            return tuple(encode(item, entry) for entry in items)
        case Struct(names=names), dict() if value.keys() == set(names):
            return encode(type, [value[name] for name in names])
        case Struct(fields=fields), [*items] if len(items) == len(fields):
            return tuple(map(encode, fields, items))
    return _encode_basic(type, value)


def _entry(type: Type, entry: Any) -> Any:
    if isinstance(type, Enum) and entry in type.glyphs:
        return type.glyphs.index(entry)
    return encode(type, entry)


def _encode_basic(type: Type, value: Any) -> Any:
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if types.is_integer(type) and whole and int(value) in (types.values(type) or [int(value)]):
        return int(value)
    if type == FLOAT and (whole or isinstance(value, float)):
        return float(value)
    if type == SYMBOL and isinstance(value, str) and len(value) == 1:
        return ord(value)
    if (type, value.__class__) in ((BOOL, bool), (TEXT, str)) or isinstance(type, types.Record):
        return value
    raise ValueError(f"{value!r} is not a value of type {type}")


def show(type: Type, value: Any) -> str:
    """The value as it would be written in a program."""
    if value is None:
        return "none"
    match type:
        case Optional(plain):
            return show(plain, value)
        case _ if type == maps.LEVEL or types.is_mask(type) or types.is_drawable(type):
            return "\n".join(decoder(type)(value))
        case Table(item) | List(item):
            return f"[{', '.join(show(item, entry) for entry in value)}]"
        case Struct(name, names, fields):
            return f"{name}({', '.join(map('{} = {}'.format, names, map(show, fields, value)))})"
        case Atom() if type == BOOL:
            return "true" if value else "false"
        case Atom():
            text = str(decoder(type)(value))
            return f'"{text}"' if type in (TEXT, SYMBOL) else text
