"""State diagrams in which every move is written out, however many there are."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .layout import Edge, Node, labelled
from .svg import (
    INK,
    LINE,
    MUTED,
    PAPER,
    RULE,
    WASH,
    Picture,
    column,
    picture,
    tag,
    text_at,
    text_width,
)

MOST_ARROWS = 130  # past that they could not be followed by eye
_LINE_WIDTH = 60  # characters

_SIZE = 11
_PAD = 7


class Card(NamedTuple):
    """A node, with room for text."""

    name: str
    asides: Sequence[str]
    fill: str = PAPER
    heavy: bool = False
    attributes: Mapping[str, object] = {}
    value: str = ""  # that the page's script keeps up to date; it has the room of `widest`
    widest: float = 0


class Move(NamedTuple):
    source: int
    target: int
    lines: Sequence[str]
    target_name: str
    attributes: Mapping[str, object] = {}
    colour: str | None = None


def diagram(cards: Sequence[Card], moves: Sequence[Move]) -> Picture:
    """The cards come nearest first. A move that stays where it is, is written in its card.

    If there are too many for arrows, so are all but the first that leads to each card.
    """
    arrows = [move for move in moves if move.source != move.target and move.target < len(cards)]
    if len(arrows) > MOST_ARROWS:
        forward = (move for move in reversed(arrows) if move.source < move.target)
        arrows = list({move.target: move for move in forward}.values())[::-1]
    drawn = set(map(id, arrows))
    inside: list[list[Move]] = [[] for _ in cards]
    for move in moves:
        inside[move.source] += [move] * (id(move) not in drawn)
    edges = [Edge(m.source, m.target, _tag(m), m.colour or MUTED, m.attributes) for m in arrows]
    return labelled([Node(_card(*each)) for each in zip(cards, inside, strict=True)], edges)


def wrap(text: str, most: int, width: int = _LINE_WIDTH) -> list[str]:
    return textwrap.wrap(text, width, max_lines=most, placeholder=" …")


def _lines(lines: Sequence[str], **attributes: object) -> Picture:
    texts = (
        text_at(0, LINE * (number + 0.5), line, "start", font_size=_SIZE, **attributes)
        for number, line in enumerate(lines)
    )
    width = max((text_width(line, _SIZE) for line in lines), default=0)
    return picture(width, LINE * len(lines), *texts)


def _tag(move: Move) -> Picture:
    text = _lines(move.lines)
    width, height = text.width + 8, text.height + 2
    return picture(
        width, height, tag("rect", width=width, height=height, rx=3, fill=WASH), text.at(4, 1)
    )


def _card(card: Card, moves: Sequence[Move]) -> Picture:
    rows = column([_row(move) for move in moves], 3, align=0)
    value = _lines([card.value] if card.value else [], class_="value", font_weight="bold")
    asides = column([_lines(card.asides), value], 0, align=0)
    width = max(text_width(card.name), card.widest, asides.width, rows.width) + 2 * _PAD
    top = LINE + asides.height + 8
    height = top + (rows.height + 8 if moves else 0)
    head = tag(
        "g",
        tag("rect", class_="shape", width=width, height=top, rx=7, fill=card.fill, stroke=RULE),
        text_at(_PAD, 4 + LINE / 2, card.name, "start", font_weight="bold"),
        asides.at(_PAD, 4 + LINE),
    )
    box = {"width": width, "height": height, "rx": 7}
    parts = [
        tag("rect", **box, fill=PAPER),
        head,
        rows.at(_PAD, top + 4),
        tag(
            "rect", **box, class_="rim", fill="none", stroke=INK, stroke_width=1 + 1.5 * card.heavy
        ),
    ]
    return picture(width, height, tag("g", *parts, **card.attributes))


def _row(move: Move) -> Picture:
    """After a loop, or the name of the card that it leads to."""
    sign = _lines(["↺" if move.source == move.target else f"→ {move.target_name}"], fill=MUTED)
    text = _lines(move.lines)
    body = tag("g", sign.body, text.at(sign.width + 8, 0), class_="edge", **move.attributes)
    return picture(sign.width + 8 + text.width, text.height, body)
