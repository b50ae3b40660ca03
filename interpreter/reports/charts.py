"""Curves: a mark for each measurement, and a line through the medians."""

import math
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, cycle, groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from . import axes
from .axes import Axis
from .colours import LINES
from .svg import (
    INK,
    MUTED,
    RULE,
    Picture,
    column,
    label,
    picture,
    row,
    tag,
    text_at,
    text_width,
    wrapped,
)

_WIDTH, _HEIGHT, _INSET = 230, 144, 12  # of the plot, and the room at its ends
_TICK_SIZE = 11
_NAME_PITCH = 18
_CAPTION_WIDTH = 38  # characters
_MOST_MARKS = 2_000  # in a line; past that, those that would cover each other are drawn once


class Point(NamedTuple):
    x: Any
    y: float
    outcome: str = "held"  # of its run


Series = Mapping[str, Sequence[Point]]


class _Frame(NamedTuple):
    """Where the plot lies in its picture."""

    across: Axis
    upward: Axis
    left: float
    width: float

    def x(self, place: float) -> float:
        return self.left + _INSET + place * (self.width - 2 * _INSET)

    def y(self, place: float) -> float:
        return 8 + (1 - place) * _HEIGHT


def learning_curves(agent: Any) -> dict[str, Picture]:
    episodes = list(enumerate(agent.episodes, 1))
    mistakes = {
        "mistakes about rewards": [
            Point(number, episode.goal_mistakes) for number, episode in episodes
        ],
        "mistakes about moves": [
            Point(number, episode.rule_mistakes) for number, episode in episodes
        ],
    }
    totals = accumulate(int(episode.reached) for episode in agent.episodes)
    reached = {"": [Point(number, total) for number, total in enumerate(totals, 1)]}
    curves = {"mistakes": mistakes, "reached, so far": reached}
    return {title: chart(series, "episode", title) for title, series in curves.items()}


def learning_curve(agent: Any) -> Picture:
    if not agent.episodes:
        return label("no episodes")
    return row(list(learning_curves(agent).values()), gap=40, align=0)


def chart(
    series: Series,
    across: str,
    title: str,
    notes: Sequence[str] = (),
    scales: tuple[Axis, Axis] | None = None,
) -> Picture:
    """Charts that are to be compared share their `scales`."""
    points = [point for each in series.values() for point in each]
    xs, ys, _ = zip(*points, strict=True)
    frame = _frame(*scales or (axes.across(xs), axes.upward(ys)))
    x_ticks, below = _x_ticks(frame)
    parts, keys = [_y_ticks(frame), x_ticks], []
    for number, (name, colour) in enumerate(zip(series, cycle(LINES))):
        aside = _dodge(frame, number, len(series))
        parts.append(_curve(series[name], frame, aside, colour, name))
        keys += [_key("held", colour, name)] if name and series[name] else []
    troubles = dict.fromkeys(point.outcome for point in points if point.outcome != "held")
    keys += [_key(outcome, INK, outcome) for outcome in troubles]
    plot = picture(frame.left + frame.width + 24, frame.y(0) + below, *parts)
    heading = _caption(_on(title, frame.upward), font_weight="bold")
    asides = [_caption(note, fill=MUTED) for note in notes]
    beneath = _caption(_on(across, frame.across), fill=MUTED)
    return column([heading, *asides, plot, beneath, wrapped(keys, plot.width, 8)])


def _on(name: str, axis: Axis) -> str:
    return f"{name} (log scale)" if axis.kind == "log" else name


def _caption(text: str, **attributes: object) -> Picture:
    return label(*textwrap.wrap(text, _CAPTION_WIDTH, max_lines=4), **attributes)


def _widest(axis: Axis) -> float:
    return max(text_width(text, _TICK_SIZE) for _, text in axis.ticks)


def _frame(across: Axis, upward: Axis) -> _Frame:
    named = len(across.ticks) if across.kind == "names" else 0
    left = max(_widest(upward) + 8, 40)
    frame = _Frame(across, upward, left, max(_WIDTH, named * _NAME_PITCH + 2 * _INSET))
    reach = _widest(across) * (math.sqrt(0.5) if _is_slanted(frame) else 0.5)
    return frame._replace(left=left + max(0, reach - frame.x(across.ticks[0][0])))


def _is_slanted(frame: _Frame) -> bool:
    """Every name is shown, so those that would touch are set at a slant."""
    pitch = (frame.width - 2 * _INSET) / len(frame.across.ticks)
    return frame.across.kind == "names" and _widest(frame.across) + 6 > pitch


def _tick(x: float, y: float, text: str, anchor: str, **attributes: object) -> Markup:
    return text_at(x, y, text, anchor, fill=MUTED, font_size=_TICK_SIZE, **attributes)


def _y_ticks(frame: _Frame) -> Markup:
    return Markup().join(
        tag("path", d=f"M{frame.left:.1f} {frame.y(place):.1f}h{frame.width}", stroke=RULE)
        + _tick(frame.left - 6, frame.y(place), text, "end", class_="y")
        for place, text in frame.upward.ticks
    )


def _x_ticks(frame: _Frame) -> tuple[Markup, float]:
    """With the height that they take. A number that would touch the one before is left out."""
    y, slanted, parts, taken = frame.y(0) + 13, _is_slanted(frame), [], -math.inf
    for place, text in frame.across.ticks:
        x, half = frame.x(place), text_width(text, _TICK_SIZE) / 2
        if slanted:
            turn = f"rotate(-45 {x:.1f} {y:.1f})"
            parts.append(_tick(x, y, text, "end", class_="x", transform=turn))
        elif x - half >= taken + 5:
            parts.append(_tick(x, y, text, "middle", class_="x"))
            taken = x + half
    return Markup().join(parts), 20 + slanted * _widest(frame.across) * math.sqrt(0.5)


def _dodge(frame: _Frame, number: int, count: int) -> float:
    """Above a name, each line's marks stand a little apart."""
    if frame.across.kind != "names":
        return 0
    room = 0.7 * (frame.width - 2 * _INSET) / len(frame.across.ticks)
    return (number - (count - 1) / 2) * min(14, room / count)


def _curve(points: Sequence[Point], frame: _Frame, aside: float, colour: str, name: str) -> Markup:
    """The line follows the runs that held, and is broken where none did."""
    held: dict[float, list[float]] = defaultdict(list)
    marks = []
    for point in points:
        x = frame.x(frame.across.place(point.x)) + aside
        held[x] += [point.y] * (point.outcome == "held")
        marks.append((point.outcome, x, frame.y(frame.upward.place(point.y))))
    if len(marks) > _MOST_MARKS:
        marks = list({(kind, round(x), round(y)): (kind, x, y) for kind, x, y in marks}.values())
    path = ""
    for is_held, stretch in groupby(sorted(held.items()), key=lambda pair: bool(pair[1])):
        medians = [
            f"{x:.1f} {frame.y(frame.upward.place(statistics.median(ys))):.1f}"
            for x, ys in stretch
            if is_held
        ]
        joined = len(medians) > 1 and frame.across.kind != "names"
        path += "M" + "L".join(medians) if joined else "".join(f"M{m}m-7 0h14" for m in medians)
    line = tag("path", class_="median", d=path, fill="none", stroke_width=2)
    drawn = (_mark(*mark) for mark in marks)
    return tag("g", line, *drawn, fill=colour, fill_opacity=0.65, stroke=colour, data_line=name)


def _mark(outcome: str, x: float, y: float) -> Markup:
    """A dot if the run held, a ring if it did not finish, and otherwise a cross."""
    if outcome == "held":
        return tag("circle", cx=x, cy=y, r=3, stroke="none")
    if outcome in ("unfinished", "interrupted"):
        return tag("circle", class_=outcome, cx=x, cy=y, r=4.5, fill="none", stroke_width=1.5)
    return tag("path", class_=outcome, d=f"M{x:.1f} {y:.1f}m-4-4l8 8m0-8l-8 8", stroke_width=1.8)


def _key(outcome: str, colour: str, name: str) -> Picture:
    sign = tag("path", d="M0 5h10", stroke_width=4) if outcome == "held" else _mark(outcome, 5, 5)
    return row([picture(10, 10, tag("g", sign, stroke=colour)), _caption(name)], 4)
