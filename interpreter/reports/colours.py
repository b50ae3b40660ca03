"""The colours of values, symbols and lines."""

import re
from collections.abc import Hashable, Iterable
from itertools import cycle

from .svg import PAPER
from .values import written

LIT = "#ffd24d"
LINES = ("#0072b2", "#d55e00", "#009e73", "#a855b5", "#b8860b", "#3fa7d6", "#d6457e", "#52606d")

_TINTS = ("#a8d5f2", "#f7c59f", "#dcc5ee", "#b5e3c0", "#f5e79e", "#f6b8cc", "#9fe0dc", "#d3c4ae")
_NAMED = {
    "true": LIT,
    "false": PAPER,
    "none": PAPER,
    "0": PAPER,
    "9": "#c3cf6e",  # the tints would give it the colour of 1
    "unknown": "#e4e7eb",
    "red": "#f58f87",
    "green": "#8fd9a0",
    "blue": "#8fbcf5",
    "yellow": "#fbe870",
    "orange": "#fbb55f",
    "purple": "#c9a0ec",
    "white": "#fefefe",  # not the paper's colour, which a dark page changes
}
TINTS = tuple(fill for fill in dict.fromkeys([*_TINTS, *_NAMED.values()]) if fill != PAPER)


def fills(values: Iterable[Hashable]) -> dict[Hashable, str]:
    """A light colour for each value. One that names a colour gets that one."""
    tints = cycle(_TINTS)
    distinct = sorted(dict.fromkeys(values), key=written)
    return {value: _NAMED.get(written(value)) or next(tints) for value in distinct}


def symbol_fill(symbol: str, meaning: str = "") -> str:
    """The same for a symbol on every board. One that means `stop[red]` is red."""
    symbol = next((word for word in re.findall(r"\w+", meaning) if word in _NAMED), symbol)
    if symbol in (".", " ", "", "-", "_", *"↑→↓←"):
        return "#f5f7fa"
    if symbol == "#":
        return "#52606d"
    return _NAMED.get(symbol) or _TINTS[(sum(map(ord, symbol)) - 1) % len(_TINTS)]
