"""Runs of experiments, as text."""

from collections.abc import Sequence

from ..reports.runs import Entry, Run
from ..reports.values import counted
from .terminal import complain, say, say_lines, styled


def say_title(title: str) -> None:
    say(styled(title, bold=True))


def say_entry(entry: Entry, timings: bool = False) -> None:
    if entry.kind == "show":
        say_lines(entry.lines, 2)
    elif entry.kind != "expect":
        seconds = styled(f"  {entry.seconds:.2f} s", dim=True) if timings else ""
        say("  ", styled(entry.source, fg="cyan" if entry.ok else "yellow"), seconds)
        say_lines(entry.lines, 4)
    elif entry.ok:
        say("  ", styled("ok", fg="green"), "  ", styled(entry.source))
    else:
        failed = styled("FAILED", fg="red", bold=True)
        say("  ", failed, "  ", styled(entry.source), "  ", styled(f"({entry.place})", dim=True))
        say_lines(entry.lines, 4)


def say_error(run: Run) -> None:
    if run.error:
        complain(f"{run.error}\n  in {run.title}, with --seed {run.seed}")


def say_totals(runs: Sequence[Run], seed: int) -> None:
    expectations = [entry.ok for run in runs for entry in run.entries if entry.kind == "expect"]
    held = f"{sum(expectations):,} of {counted(len(expectations), 'expectation')} held"
    totals = f"{held} in {counted(len(runs), 'run')}"
    troubles = [
        f"{count:,} {outcome}"
        for outcome in ("failed", "unfinished", "crashed", "invalid", "interrupted")
        if (count := sum(run.outcome == outcome for run in runs))
    ]
    if troubles:
        say(styled(f"{totals}: {', '.join(troubles)} (--seed {seed})", fg="red", bold=True))
    else:
        say(styled(totals, fg="green", bold=True))
