"""A report: one HTML page that loads nothing from outside."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from importlib import resources
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from . import tables
from .runs import Run, totals
from .sections import templates
from .sweeps import Charts, sweep_charts
from .theme import dark_pictures

MOST_ROWS = 2_000
MOST_FAILURES = 50


class _Experiment(NamedTuple):
    name: str
    runs: list[Run]
    table: tables.Table | None = None  # of a sweep
    charts: Charts | None = None
    opened: Sequence[Run] = ()  # the runs of a sweep that are shown in full

    @property
    def held(self) -> bool:
        return all(run.outcome == "held" for run in self.runs)

    @property
    def verdict(self) -> str:
        counts = Counter(run.outcome for run in self.runs)
        tally = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
        return tally if self.table else self.runs[0].outcome


def report(title: str, runs: Sequence[Run], timings: bool = False, summary: bool = True) -> str:
    groups = groupby(runs, key=lambda run: run.experiment)
    script = '"use strict";\n' + _template("stepper.js") + _template("report.js")
    style = _template("report.css") + dark_pictures()
    return (
        templates()
        .get_template("page.html")
        .render(
            title=title,
            summary=f"{totals(runs)}, with seed {runs[0].seed}" if summary else "",
            experiments=[_experiment(name, list(group), timings) for name, group in groups],
            timings=timings,
            most_rows=MOST_ROWS,
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            style=Markup(style),
        )
    )


def _template(name: str) -> str:
    return (resources.files(str(__package__)) / "templates" / name).read_text("utf-8")


def _experiment(name: str, runs: list[Run], timings: bool) -> _Experiment:
    if not runs[0].parameters:
        return _Experiment(name, runs)
    table = tables.figures(runs, timings)
    troubled = [run for run in runs if run.outcome != "held"][:MOST_FAILURES]
    drawn = [run for run in runs if run.outcome == "held" and any(e.html for e in run.entries)]
    charts = sweep_charts(table, list(runs[0].parameters), [run.outcome for run in runs])
    shown = tables.with_outcomes(table, runs)
    return _Experiment(
        name, runs, shown._replace(rows=shown.rows[:MOST_ROWS]), charts, troubled + drawn
    )
