"""Pictures, and putting them together. Text gets into one only through `tag`, which escapes it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from ..core.files import FilePath, write_text

FONT = "ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace"
FONT_SIZE = 12
LINE = 15  # the height of a line of text
INK, MUTED, RULE, PAPER = "#1f2933", "#616e7c", "#cbd2d9", "#ffffff"
WASH = "#eef1f5"
GOOD, BAD, BAD_TINT = "#1a7f4b", "#c0392b", "#fdecea"

_EM = 0.61  # the width of a character, as a share of the font's size
_MARGIN = 8
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def harmless(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    text = f"{value:.1f}".removesuffix(".0") if isinstance(value, float) else str(value)
    return escape(_NOT_XML.sub("\ufffd", text))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`class_` and `data_node` become `class` and `data-node`. None leaves an attribute out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{harmless(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(map(harmless, children))
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    body: Markup

    def __repr__(self) -> str:
        return f"Picture({self.width:.0f} x {self.height:.0f})"

    @property
    def svg(self) -> Markup:
        """A whole document, which needs no style sheet."""
        width, height = round(self.width) + 2 * _MARGIN, round(self.height) + 2 * _MARGIN
        return tag(
            "svg",
            tag("rect", width=width, height=height, fill=PAPER),
            self.at(_MARGIN, _MARGIN),
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            font_family=FONT,
            font_size=FONT_SIZE,
            fill=INK,
        )

    def save(self, path: FilePath) -> None:
        write_text(path, f"{self.svg}\n")

    def at(self, x: float, y: float, **attributes: object) -> Markup:
        return tag("g", self.body, transform=f"translate({x:.1f} {y:.1f})", **attributes)

    def around(self, x: float, y: float, **attributes: object) -> Markup:
        return self.at(x - self.width / 2, y - self.height / 2, **attributes)

    def _repr_svg_(self) -> str:
        return str(self.svg)


def picture(width: float, height: float, *parts: Markup) -> Picture:
    return Picture(width, height, Markup().join(parts))


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return _EM * size * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def clipped(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def text_at(x: float, y: float, text: str, anchor: str = "middle", **attributes: object) -> Markup:
    """`y` is the middle of the line."""
    return tag("text", text, x=x, y=y, dy="0.35em", text_anchor=anchor, **attributes)


def label(*lines: str, **attributes: object) -> Picture:
    width = max(map(text_width, lines), default=0)
    texts = (
        text_at(width / 2, LINE * (number + 0.5), line, "middle", **attributes)
        for number, line in enumerate(lines)
    )
    return picture(width, LINE * len(lines), *texts)


def row(pictures: Sequence[Picture], gap: float = 8, align: float = 0.5) -> Picture:
    """`align` runs from 0, the top, to 1, the bottom."""
    height, x, parts = max((each.height for each in pictures), default=0), 0.0, []
    for each in pictures:
        parts.append(each.at(x, (height - each.height) * align))
        x += each.width + gap
    return picture(max(0, x - gap), height, *parts)


def column(pictures: Sequence[Picture], gap: float = 4, align: float = 0.5) -> Picture:
    width, y, parts = max((each.width for each in pictures), default=0), 0.0, []
    for each in pictures:
        parts.append(each.at((width - each.width) * align, y))
        y += each.height + gap
    return picture(width, max(0, y - gap), *parts)


def wrapped(pictures: Iterable[Picture], width: float = 940, gap: float = 14) -> Picture:
    """In rows, like words on a page."""
    rows: list[list[Picture]] = [[]]
    for each in pictures:
        if rows[-1] and sum(other.width + gap for other in rows[-1]) + each.width > width:
            rows.append([])
        rows[-1].append(each)
    return column([row(each, gap, align=0) for each in rows], gap, align=0)
