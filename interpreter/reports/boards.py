"""Pictures of boards, masks and the other values that sensors and operators give."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from .colours import LIT, symbol_fill
from .scenes import BLANK, Scene
from .svg import (
    INK,
    MUTED,
    PAPER,
    RULE,
    Picture,
    clipped,
    column,
    label,
    picture,
    row,
    tag,
    text_at,
    text_width,
    wrapped,
)
from .values import is_board, written

_MASK, _MARK = "#2f6fb3", "#f6b8cc"
_MOST_ITEMS = 6
_SMALLEST_WITH_TEXT = 9


def board(scene: Scene, side: float = 130, floor: str | None = None) -> Picture:
    """About `side` wide or high, whichever is more."""
    rows = len(scene.ground) // scene.cols
    size = max(2, min(26, int(side / max(rows, scene.cols))))
    colour = {text: symbol_fill(text, scene.legend.get(text, "")) for text in set(scene.ground)}
    if (floor or scene.floor) != BLANK:  # so a dot marks something, such as a target
        colour[BLANK] = _MARK
    parts = [_cells(scene.cols, [colour[text] for text in scene.ground], size)]
    texts = dict(enumerate(scene.ground)) | dict(scene.pieces)
    for cell, text in texts.items():
        x, y = (cell % scene.cols + 0.5) * size, (cell // scene.cols + 0.5) * size
        if cell in scene.pieces:
            fill = LIT if text == "@" else symbol_fill(text)
            parts.append(tag("circle", cx=x, cy=y, r=size * 0.42, fill=fill, stroke=INK))
        if size >= _SMALLEST_WITH_TEXT and text not in (" ", "#"):
            text = text[0] if text.isidentifier() else text
            font = min(size * 0.68, 12 * size * 0.85 / max(1, text_width(text)))
            parts.append(text_at(x, y, "·" if text == "." else text, font_size=font))
    return _board(scene.cols * size, rows * size, *parts)


def _board(width: float, height: float, *parts: Markup) -> Picture:
    """Its colours are the same in a dark page."""
    return picture(width, height, tag("g", *parts, class_="board", fill=INK))


def swatch(scene: Scene, glyph: str, is_piece: bool) -> Picture:
    """One cell as that scene draws it, for a key."""
    sample = Scene(
        1, [scene.floor if is_piece else glyph], {0: glyph} if is_piece else {}, scene.legend
    )
    return board(sample, 16, scene.floor)


def _mask(rows: list[list[bool]], side: float) -> Picture:
    cols = len(rows[0])
    size = max(2, min(26, int(side / max(len(rows), cols))))
    fills = [_MASK if cell else symbol_fill(".") for each in rows for cell in each]
    return _board(cols * size, len(rows) * size, _cells(cols, fills, size))


def _cells(cols: int, fills: list[str], size: int) -> Markup:
    """One path for each colour keeps a page of many boards small."""
    width, height = cols * size, len(fills) // cols * size
    squares = defaultdict(list)
    for cell, fill in enumerate(fills):
        squares[fill].append(f"M{cell % cols * size} {cell // cols * size}h{size}v{size}h-{size}z")
    blank = symbol_fill(".")
    lines = [f"M{x} 0v{height}" for x in range(size, width, size)]
    lines += [f"M0 {y}h{width}" for y in range(size, height, size)]
    return Markup().join(
        [
            tag("rect", width=width, height=height, fill=blank),
            *(tag("path", d="".join(d), fill=fill) for fill, d in squares.items() if fill != blank),
            tag("path", d="".join(lines) if size > 4 else None, stroke=PAPER),
            tag("rect", width=width, height=height, fill="none", stroke=RULE),
        ]
    )


def value_picture(value: Any, side: float = 96) -> Picture:
    """A grid, a mask, a list, what several sensors show, or a plain value."""
    if isinstance(value, Mapping):
        return _sensors(value, side)
    if getattr(value, "ndim", 0) == 2:
        return _grid(value.tolist(), side)
    if is_board(value) or _is_rows(value):
        return _grid(value, side)
    if isinstance(value, list) and any(hasattr(item, "ndim") for item in value):
        more = [label(f"and {len(value) - _MOST_ITEMS} more", fill=MUTED)] * (
            len(value) > _MOST_ITEMS
        )
        items = [value_picture(item, side * 0.6) for item in value[:_MOST_ITEMS]]
        return column([wrapped(items, side * 1.3, gap=4), *more], 2)
    text = f"[{', '.join(map(written, value))}]" if isinstance(value, list) else written(value)
    return label(*textwrap.wrap(clipped(text, 60), 15), font_weight="bold")


def _is_rows(value: object) -> bool:
    return (
        isinstance(value, tuple | list)
        and all(isinstance(each, tuple | list) and each for each in value)
        and len({len(each) for each in value}) == 1
    )


def _grid(rows: Any, side: float) -> Picture:
    return _mask(rows, side) if isinstance(rows[0][0], bool) else board(Scene.of(rows), side)


def _sensors(readings: Mapping[str, Any], side: float) -> Picture:
    grids = {
        name: value_picture(value, side)
        for name, value in readings.items()
        if hasattr(value, "ndim") or is_board(value) or _is_rows(value)
    }
    if len(grids) > 1:
        grids = {n: column([grid, label(clipped(n), fill=MUTED)], 0) for n, grid in grids.items()}
    lines = [clipped(f"{n} = {written(v)}") for n, v in readings.items() if n not in grids]
    return column([row(list(grids.values())), label(*lines)], 2 if grids and lines else 0)
