"""A sweep's table as charts, in which only runs that repeat a measurement are pooled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from . import axes
from .charts import Point, chart
from .colours import LINES
from .svg import Picture
from .tables import Table
from .values import counted, identity, listed, told_apart

MOST_CHARTS = 36
_LONGEST_VALUE = 60

Panel = dict[str, list[int]]  # the rows on each line


class Chart(NamedTuple):
    title: str
    picture: Picture


class Charts(NamedTuple):
    drawn: list[Chart]
    caption: str


def sweep_charts(table: Table, parameters: Sequence[str], outcomes: Sequence[str]) -> Charts:
    """Each figure against the parameter with the most values.

    There is a line for each value of the next parameter, and a chart for each choice of the rest.
    One called `seed` only repeats a measurement, unless there is no other.
    """
    counts = {name: len({identity(row[name]) for row in table.rows}) for name in parameters}
    varying = [name for name in parameters if counts[name] > 1]
    apart = [name for name in varying if name != "seed"] or varying
    apart.sort(key=lambda name: (not table.is_numeric(name), -counts[name]))
    figures = [name for name in table.columns if name not in parameters and table.has_numbers(name)]
    if not apart or not figures:
        return Charts([], "")
    panels = _panels(table, apart[1:2], apart[2:])
    fit = [name for name in figures if all(map(axes.is_number, table.values(name)))]
    every = (each for name in fit for each in _charts(table, outcomes, apart[0], name, panels))
    drawn = list(islice(every, MOST_CHARTS + 1))
    pooled = " over seed" * (len(varying) > len(apart))
    said = [
        f"A mark for each of {counted(len(table.rows), 'run')}; those that agree lie on one spot.",
        f"Lines follow the medians{pooled} of the runs that held.",
    ]
    if len(drawn) > MOST_CHARTS:
        said.append(f"Only the first {MOST_CHARTS} charts are drawn.")
    if unfit := [name for name in figures if name not in fit]:
        said.append(f"Not drawn, as some values fit on no axis: {listed(unfit)}.")
    return Charts(drawn[:MOST_CHARTS], " ".join(said))


def _settings(table: Table, names: Sequence[str]) -> list[str]:
    """For each row, its values of those parameters."""
    texts = {name: told_apart([row[name] for row in table.rows], _LONGEST_VALUE) for name in names}
    return [
        ", ".join(f"{name} = {texts[name][identity(row[name])]}" for name in names)
        for row in table.rows
    ]


def _panels(table: Table, lined: Sequence[str], rest: Sequence[str]) -> list[tuple[str, Panel]]:
    """A line has one colour throughout. When the colours run out, a new chart begins."""
    lines = _settings(table, lined)
    rows: dict[str, Panel] = defaultdict(lambda: {line: [] for line in lines})
    for number, setting in enumerate(_settings(table, rest)):
        rows[setting][lines[number]].append(number)
    return [
        (setting, dict(islice(panel.items(), first, first + len(LINES))))
        for setting, panel in rows.items()
        for first in range(0, len(panel), len(LINES))
    ]


def _charts(
    table: Table, outcomes: Sequence[str], across: str, name: str, panels: list[tuple[str, Panel]]
) -> Iterator[Chart]:
    scales = axes.across([row[across] for row in table.rows]), axes.upward(table.values(name))
    points = {
        number: Point(row[across], row[name], outcomes[number])
        for number, row in enumerate(table.rows)
        if row.get(name) is not None
    }
    for setting, panel in panels:
        series = {line: [points[n] for n in rows if n in points] for line, rows in panel.items()}
        runs, shown = (sum(map(len, each.values())) for each in (panel, series))
        notes = [setting] * bool(setting)
        notes += [f"no value in {runs - shown:,} of {runs:,} runs"] * (shown < runs)
        if shown:
            yield Chart(f"{name} {setting}".strip(), chart(series, across, name, notes, scales))
