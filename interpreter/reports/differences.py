"""Each difference of two models as its shortest run, with both answers under every move."""

from collections.abc import Hashable

from ..engines.automata.compare import Difference
from ..engines.automata.comparison import Comparison
from .svg import (
    BAD,
    BAD_TINT,
    LINE,
    MUTED,
    RULE,
    Picture,
    clipped,
    column,
    label,
    picture,
    row,
    tag,
    wrapped,
)
from .values import written

_MOST_RUNS, _MOST_MOVES = 200, 40
_PADDING = 6


def differences(found: Comparison) -> Picture:
    parts, room = [label(found.headline)], _MOST_RUNS
    for action, group in found.groups.items():
        if runs := [_run(found, each) for each in group[: max(room, 0)]]:
            title = label(clipped(action or "before any move", 80), font_weight="bold")
            parts.append(column([title, *runs], 8, align=0))
        room -= len(group)
    if room < 0:
        parts.append(label(f"and {-room:,} more", fill=MUTED))
    return column(parts, 20, align=0)


def told_apart(first: Hashable, second: Hashable) -> list[str]:
    """Two readings as text, which is the same only if they are."""
    texts = [written(first), written(second)]
    alike = first != second and texts[0].split() == texts[1].split()
    return [repr(first), repr(second)] if alike else texts


def _run(found: Comparison, difference: Difference) -> Picture:
    moves = list(zip(difference.actions, found.answers(difference), strict=True))
    moves = moves or [("(start)", (difference.first, difference.second))]
    cards = [_card(action, *answers) for action, answers in moves[-_MOST_MOVES:]]
    if len(moves) > _MOST_MOVES:
        cards.insert(0, label("", f"{len(moves) - _MOST_MOVES:,} moves", fill=MUTED))
    key = label(*map(clipped, (difference.sensor, *found.names)), fill=MUTED)
    key = picture(key.width, key.height + 2 * _PADDING, key.at(0, _PADDING))
    return row([key, wrapped(cards, 760, gap=4)], 12, align=0)


def _card(action: str, first: Hashable, second: Hashable) -> Picture:
    """A move over its two answers, marked if they differ."""
    differ = first != second
    texts = told_apart(first, second)
    answers = label(*(clipped(text, 100) for text in texts), fill=BAD if differ else MUTED)
    inside = column([label(clipped(action, 60)), answers], 0)
    width, height = inside.width + 2 * _PADDING, 3 * LINE + 2 * _PADDING
    fill, stroke = (BAD_TINT, BAD) if differ else ("none", RULE)
    frame = tag("rect", width=width, height=height, rx=4, fill=fill, stroke=stroke)
    return picture(width, height, frame, inside.at(_PADDING, _PADDING))
