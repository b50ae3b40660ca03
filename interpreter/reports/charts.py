"""Curves: a dot for each measurement, and a line through the medians."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, cycle
from typing import Any

from markupsafe import Markup

from .colours import LINES
from .runs import brief
from .svg import MUTED, RULE, Picture, clipped, column, label, picture, row, tag, text_at, wrapped
from .tables import Table

Series = Mapping[str, Sequence[tuple[Any, float]]]

_WIDTH, _HEIGHT, _LEFT, _BOTTOM = 296, 190, 58, 38
_MOST_CHARTS = 9
_MOST_DOTS = 400
_MOST_TICKS = 6
_WIDEST_PLAIN_RATIO = 200


def sweep_charts(table: Table, parameters: Sequence[str]) -> list[Picture]:
    """Each figure against the parameter with the most values; a line for each value of the next.

    A parameter called `seed` only repeats a measurement, unless there is no other.
    """
    counts = {name: len({brief(row[name]) for row in table.rows}) for name in parameters}
    varying = [name for name in parameters if counts[name] > 1]
    axes = [name for name in varying if name != "seed"] or varying
    axes.sort(key=lambda name: (not table.is_numeric(name), -counts[name]))
    if not axes:
        return []
    across, apart = axes[0], [name for name in axes[1:2] if counts[name] <= len(LINES)]
    xs = [row[across] for row in table.rows]
    xs = xs if all(map(_can_be_placed, xs)) else list(map(brief, xs))
    lines = ["".join(f"{name} = {brief(row[name])}" for name in apart) for row in table.rows]
    figures = [name for name in table.columns if name not in parameters and table.is_numeric(name)]
    charts = []
    for name in figures[:_MOST_CHARTS]:
        series = defaultdict(list)
        for line, x, each in zip(lines, xs, table.rows, strict=True):
            if each.get(name) is not None:
                series[line].append((x, each[name]))
        if all(_can_be_placed(y) for points in series.values() for _, y in points):
            charts.append(chart(series, across, name))
    return charts


def _can_be_placed(value: Any) -> bool:
    return type(value) in (int, float) and (value == 0 or 1e-300 < abs(value) < 1e300)


def learning_curve(agent: Any) -> Picture:
    episodes = list(enumerate(agent.episodes, 1))
    if not episodes:
        return label("no episodes")
    mistakes = {
        "about moves": [(number, episode.rule_mistakes) for number, episode in episodes],
        "about rewards": [(number, episode.goal_mistakes) for number, episode in episodes],
    }
    reached = defaultdict(list)
    totals = accumulate(int(episode.reached) for episode in agent.episodes)
    for (number, episode), total in zip(episodes, totals, strict=True):
        reached[episode.guide].append((number, total))
    return row(
        [chart(mistakes, "episode", "mistakes"), chart(reached, "episode", "goals reached so far")],
        gap=40,
        align=0,
    )


def chart(series: Series, across: str, title: str) -> Picture:
    xs = list(dict.fromkeys(x for points in series.values() for x, _ in points))
    ys = [y for points in series.values() for _, y in points]
    to_y, y_ticks = _upward(ys)
    to_x, x_ticks = _across(xs)
    parts = [text_at((_LEFT + _WIDTH) / 2, _HEIGHT - 7, clipped(across, 30), fill=MUTED)]
    for y in y_ticks:
        parts.append(tag("path", d=f"M{_LEFT} {to_y(y):.1f}H{_WIDTH}", stroke=RULE, opacity=0.6))
        parts.append(text_at(_LEFT - 6, to_y(y), _number(y), "end", fill=MUTED, font_size=11))
    for x, text in x_ticks.items():
        parts.append(text_at(to_x(x), _HEIGHT - _BOTTOM + 12, text, fill=MUTED, font_size=11))
    keys = []
    for (name, points), colour in zip(series.items(), cycle(LINES)):
        placed = [(to_x(x), to_y(y)) for x, y in points]
        parts.append(_curve(placed, colour, joined=not isinstance(xs[0], str)))
        dot = picture(8, 8, tag("circle", cx=4, cy=4, r=4, fill=colour))
        keys += [row([dot, label(clipped(name, 30))], 4)] if name else []
    heading = label(clipped(title, 38), font_weight="bold")
    return column([heading, picture(_WIDTH, _HEIGHT, *parts), wrapped(keys, _WIDTH, 10)])


def _upward(ys: list[float]) -> tuple[Callable[[float], float], list[float]]:
    """From zero; or by powers of ten, where small values would be lost beside large ones."""
    low, high = min(ys), max(ys)
    if 0 < low < high / _WIDEST_PLAIN_RATIO:
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        to_y = _scale(first, last, _HEIGHT - _BOTTOM, 8)
        powers = range(first, last + 1, math.ceil((last - first) / _MOST_TICKS))
        return lambda y: to_y(math.log10(y)), [10.0**power for power in powers]
    ticks = _ticks(min(0, low), max(0, high), all(isinstance(y, int) for y in ys))
    return _scale(ticks[0], ticks[-1], _HEIGHT - _BOTTOM, 8), ticks


def _across(xs: list[Any]) -> tuple[Callable[[Any], float], dict[Any, str]]:
    if isinstance(xs[0], str):
        place = {x: number for number, x in enumerate(xs)}
        to_x = _scale(-0.5, len(xs) - 0.5, _LEFT, _WIDTH)
        named = xs[:: math.ceil(len(xs) / _MOST_TICKS)]
        return lambda x: to_x(place[x]), {x: clipped(x, 33 // len(named)) for x in named}
    low, high = min(xs), max(xs)
    ticks = _ticks(low, high, all(isinstance(x, int) for x in xs))
    ticks = xs if len(xs) <= 3 else [x for x in ticks if low <= x <= high]
    return _scale(low, high, _LEFT + 14, _WIDTH - 14), {x: _number(x) for x in ticks}


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: (
        start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)
    )


def _ticks(low: float, high: float, whole: bool) -> list[float]:
    """Round numbers that cover the range."""
    rough = ((high - low) or 1) / (_MOST_TICKS - 1)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(whole, next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough))
    first = math.floor(low / step)
    return [k * step for k in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}"


def _curve(points: list[tuple[float, float]], colour: str, joined: bool) -> Markup:
    above = defaultdict(list)
    for x, y in points:
        above[x].append(y)
    medians = [f"{x:.1f} {statistics.median(ys):.1f}" for x, ys in sorted(above.items())]
    path = "M" + "L".join(medians) if joined else "".join(f"M{at}m-9 0h18" for at in medians)
    line = tag("path", d=path, fill="none", stroke=colour, stroke_width=2, stroke_linejoin="round")
    dots = points[:: math.ceil(len(points) / _MOST_DOTS)]
    circles = (tag("circle", cx=x, cy=y, r=3) for x, y in dots)
    return line + tag("g", *circles, fill=colour, fill_opacity=0.5)
