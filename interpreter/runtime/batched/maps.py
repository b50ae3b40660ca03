"""The Maps that operators see: a mask for each symbol. A symbol in a column is its code."""

import sys
from functools import reduce
from operator import or_

import numpy as np

from ...core.boards import Boards, Ints
from ...core.columns import Lists, Maps
from . import masks

_long_symbols: dict[str, int] = {}  # such as "10" in a table of numbers; they have no code point


def code(symbol: str) -> int:
    if len(symbol) == 1:
        return ord(symbol)
    return _long_symbols.setdefault(symbol, sys.maxunicode + 1 + len(_long_symbols))


def symbol(number: int) -> str:
    if number > sys.maxunicode:
        return next((name for name, each in _long_symbols.items() if each == number), "")
    return chr(max(number, 0))


def cells(maps: Maps, codes: Ints) -> Boards:
    if len(codes) == 1:
        wanted = codes.item()
        found = [plane for symbol, plane in maps.planes.items() if code(symbol) == wanted]
        return found[0] if found else maps.blank
    return reduce(or_, (plane.only_if(codes == code(s)) for s, plane in maps.planes.items()))


def symbol_at(maps: Maps, cells: Ints) -> Ints:
    codes: Ints = np.sum([masks.has(plane, cells) * code(s) for s, plane in maps.planes.items()], 0)
    return codes


def entries(maps: Maps) -> Lists:
    places = masks.members(maps.blank.filled())
    return places.holding(symbol_at(places.spread(maps), places.items))
