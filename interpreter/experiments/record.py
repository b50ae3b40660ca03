"""Running one job and keeping what happened as plain data."""

import time
from collections.abc import Callable
from typing import Any

from ..core.budget import Progress, silent
from ..core.errors import InputError, RunError
from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Span
from ..reports.runs import Entry, Outcome, Run
from ..reports.summaries import finished, summarise
from ..reports.values import plain
from .events import Event, Expectation, Result, Show, Shown, StopRead
from .program import Program
from .run import Job, run

Watcher = Callable[[Entry], None]


def record(
    program: Program,
    job: Job,
    watcher: Watcher = lambda entry: None,
    progress: Progress = silent,
) -> Run:
    """Whatever goes wrong, Ctrl-C too, is the run's outcome."""
    recorder = _Recorder(watcher)
    made = Run(job.experiment, plain(job.parameters), job.seed, entries=recorder.entries)
    started = time.perf_counter()
    try:
        run(program, job, recorder.hear, progress)
        made.outcome = recorder.outcome()
    except (DslError, InputError) as failure:
        made.outcome, made.error = "invalid", str(failure)
    except RunError as failure:
        made.outcome, made.error = "crashed", str(failure)
    except KeyboardInterrupt:
        made.outcome = "interrupted"
    made.seconds = time.perf_counter() - started
    return made


class _Recorder:
    def __init__(self, watcher: Watcher) -> None:
        self.entries: list[Entry] = []
        self._watcher = watcher
        self._unfinished: list[Any] = []

    def hear(self, event: Event) -> None:
        if isinstance(event, StopRead):
            self._unfinished = [each for each in self._unfinished if each is not event.of]
            return
        if isinstance(event, Result) and not finished(event.value):
            self._unfinished.append(event.value)
        self.entries.append(_entry(event))
        self._watcher(self.entries[-1])

    def outcome(self) -> Outcome:
        if any(entry.kind == "expect" and not entry.ok for entry in self.entries):
            return "failed"
        return "unfinished" if self._unfinished else "held"


def _entry(event: Result | Expectation | Show) -> Entry:
    source, place = _source(event.span), str(event.span)
    match event:
        case Result(call, _, arguments, value, seconds):
            lines, values, figures = summarise(call, value, arguments)
            return Entry(call, source, place, values, lines, figures, finished(value), seconds)
        case Expectation(_, held, sides):
            names = ("left", "right")
            values = {name: _value(side) for name, side in zip(names, sides, strict=False)}
            lines = [
                line
                for name, side in zip(names, sides, strict=False)
                for line in _lines(f"{name + ':':6} ", side)
            ]
            return Entry("expect", source, place, values, [] if held else lines, ok=held)
        case Show(_, shown):
            values = {each.source: _value(each) for each in shown}
            lines = [line for each in shown for line in _lines("", each)]
            return Entry("show", source, place, values, lines, list(values))


def _source(span: Span) -> str:
    return " ".join(span.text.split()).replace("( ", "(").replace(" )", ")")


def _value(shown: Shown) -> Any:
    return plain(shown.value)


def _lines(prefix: str, shown: Shown) -> list[str]:
    if "\n" in shown.text:
        return [f"{prefix}{shown.source} =", *(f"  {row}" for row in shown.text.split("\n"))]
    is_literal = shown.text == shown.source
    return [prefix + (shown.text if is_literal else f"{shown.source} = {shown.text}")]
