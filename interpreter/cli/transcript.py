"""Runs of experiments, as text."""

from collections.abc import Sequence

from ..reports import tables
from ..reports.runs import Entry, Run, totals
from ..reports.values import counted
from .terminal import complain, say, say_lines, say_table, styled

MOST_FAILURES_TOLD = 10  # of one sweep


class Transcript:
    """A lone run is told as it goes. A sweep is told at its end, as a table."""

    def __init__(self, timings: bool) -> None:
        self._timings = timings
        self._told: int | None = None  # how many entries of a lone run have been printed

    def begin(self, experiment: str, is_sweep: bool) -> None:
        say(styled(experiment, bold=True))
        self._told = None if is_sweep else 0

    def watch(self, entry: Entry) -> None:
        if self._told is not None:
            self._say_entry(entry)
            self._told += 1

    def end(self, runs: Sequence[Run]) -> None:
        if self._told is None:
            self._say_sweep(runs)
        else:
            for entry in [entry for run in runs for entry in run.entries][self._told :]:
                self._say_entry(entry)
        say_errors(runs)
        say()

    def close(self, runs: Sequence[Run]) -> None:
        held = all(run.outcome == "held" for run in runs)
        say(styled(totals(runs), fg="green" if held else "red", bold=True))

    def _say_sweep(self, runs: Sequence[Run]) -> None:
        table = tables.with_outcomes(tables.figures(runs, self._timings), runs)
        say_table(table.columns, table.cells(), table.numeric(), 2)
        troubled = [run for run in runs if run.outcome in ("failed", "unfinished")]
        for run in troubled[:MOST_FAILURES_TOLD]:
            say("\n  ", styled(run.title, bold=True))
            for entry in (entry for entry in run.entries if not entry.ok):
                self._say_entry(entry)
        if len(troubled) > MOST_FAILURES_TOLD:
            say(f"\n  and {counted(len(troubled) - MOST_FAILURES_TOLD, 'other')}")

    def _say_entry(self, entry: Entry) -> None:
        source = styled(entry.source)
        if entry.kind == "expect" and entry.ok:
            say("  ", styled("ok", fg="green"), "  ", source)
        elif entry.kind == "expect":
            place = styled(f"({entry.place})", dim=True)
            say("  ", styled("FAILED", fg="red", bold=True), "  ", source, "  ", place)
        elif entry.kind != "show":
            seconds = styled(f"  {entry.seconds:.2f} s", dim=True) if self._timings else ""
            say("  ", styled(entry.source, fg="cyan" if entry.ok else "yellow"), seconds)
        say_lines(entry.lines, 2 if entry.kind == "show" else 4)


class Silence(Transcript):
    """For when standard output is taken by JSON or CSV."""

    def begin(self, experiment: str, is_sweep: bool) -> None:
        pass

    def end(self, runs: Sequence[Run]) -> None:
        say_errors(runs)

    def close(self, runs: Sequence[Run]) -> None:
        pass


def say_errors(runs: Sequence[Run]) -> None:
    failed = [run for run in runs if run.error]
    for run in failed[:MOST_FAILURES_TOLD]:
        is_placed = f"in the experiment `{run.title}`" in str(run.error)
        complain(str(run.error) if is_placed else f"{run.error}\n  in {run.title}")
    if len(failed) > MOST_FAILURES_TOLD:
        complain(f"{counted(len(failed) - MOST_FAILURES_TOLD, 'more run')} ended in an error")
