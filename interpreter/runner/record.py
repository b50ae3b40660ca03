"""Running one job and keeping what happened as plain data."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..api.program import Program
from ..check.signatures import CALLS
from ..core.budget import Progress, silent
from ..core.errors import InputError, RunError
from ..core.stops import answered
from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Span
from ..reports.runs import Entry, Outcome, Run
from ..reports.summaries import accuracy_summary, summarise
from ..reports.values import plain
from .data import Data
from .events import Event, Expectation, Result, Show, Shown, StopRead
from .run import Job, run

Watcher = Callable[[Entry], None]


class Task(NamedTuple):
    job: Job
    drawn: bool = False  # its pictures are wanted, for a report


def blank(job: Job) -> Run:
    return Run(job.experiment, plain(job.parameters), job.seed)


def record(
    program: Program,
    task: Task,
    watcher: Watcher = lambda entry: None,
    progress: Progress = silent,
    data: Data | None = None,
) -> Run:
    """Whatever goes wrong, Ctrl-C too, is the run's outcome."""
    recorder, made = _Recorder(watcher, task.drawn), blank(task.job)
    try:
        run(program, task.job, recorder.hear, progress, data)
        made.outcome = recorder.outcome()
    except (DslError, InputError) as failure:
        made.outcome, made.error = "invalid", str(failure)
    except RunError as failure:
        made.outcome, made.error = "crashed", str(failure)
    except KeyboardInterrupt:
        made.outcome = "interrupted"
    made.entries = recorder.entries
    return made


class _Recorder:
    def __init__(self, watcher: Watcher, drawn: bool) -> None:
        self._drawn = drawn
        self.entries: list[Entry] = []
        self._watcher = watcher
        self._unfinished: list[Any] = []

    def hear(self, event: Event) -> None:
        if isinstance(event, StopRead):
            self._unfinished = [each for each in self._unfinished if each is not event.of]
            return
        if isinstance(event, Result) and not answered(event.value):
            self._unfinished.append(event.value)
        self.entries.append(_entry(event))
        self._watcher(self.entries[-1])
        if self._drawn and isinstance(event, Result):
            from ..reports.sections import section

            self.entries[-1].html = section(event.value, event.arguments)

    def outcome(self) -> Outcome:
        if any(entry.kind == "expect" and not entry.ok for entry in self.entries):
            return "failed"
        return "unfinished" if self._unfinished else "held"


def _entry(event: Result | Expectation | Show) -> Entry:
    source, place = _source(event.span), str(event.span)
    match event:
        case Result(call, _, arguments, value, seconds):
            lines, values, figures = (
                accuracy_summary(value, arguments["on"])
                if call == "accuracy"
                else summarise(CALLS[call]().result, value)
            )
            return Entry(call, source, place, values, lines, figures, answered(value), seconds)
        case Expectation(_, held, sides):
            names = ("left", "right")
            values = {name: plain(side.value) for name, side in zip(names, sides, strict=False)}
            lines = [
                line
                for name, side in zip(names, sides, strict=False)
                for line in _lines(f"{name + ':':6} ", side)
            ]
            return Entry("expect", source, place, values, [] if held else lines, ok=held)
        case Show(_, shown):
            values = {each.source: plain(each.value) for each in shown}
            lines = [line for each in shown for line in _lines("", each)]
            return Entry("show", source, place, values, lines, list(values))


def _source(span: Span) -> str:
    return " ".join(span.text.split()).replace("( ", "(").replace(" )", ")")


def _lines(prefix: str, shown: Shown) -> list[str]:
    if "\n" in shown.text:
        return [f"{prefix}{shown.source} =", *(f"  {row}" for row in shown.text.split("\n"))]
    is_literal = shown.text == shown.source
    return [prefix + (shown.text if is_literal else f"{shown.source} = {shown.text}")]
