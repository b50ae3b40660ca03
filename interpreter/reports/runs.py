"""What a run of an experiment leaves behind: plain data that can be sent, stored and shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from .values import counted, shortened, written

Outcome = Literal["held", "failed", "unfinished", "crashed", "invalid", "lost", "interrupted"]


@dataclass
class Entry:
    """One call, `expect` or `show`."""

    kind: str  # the name of the call, "expect" or "show"
    source: str
    place: str  # FILE:LINE:COLUMN
    values: dict[str, Any]  # a call's fields, the sides of an `expect`, or what was shown
    lines: list[str]  # the same for people
    figures: list[str] = field(default_factory=list)  # the values that a narrow table shows
    ok: bool = True  # the expectation held, or the engine finished
    seconds: float = 0.0
    html: str = ""  # its pictures, if a report was asked for


@dataclass
class Run:
    experiment: str
    parameters: dict[str, Any]
    seed: int
    outcome: Outcome = "held"
    error: str | None = None
    entries: list[Entry] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return sum(entry.seconds for entry in self.entries)

    @property
    def title(self) -> str:
        given = ", ".join(
            f"{name} = {shortened(written(value), 200)}" for name, value in self.parameters.items()
        )
        return f"{self.experiment}({given})" if given else self.experiment


def totals(runs: Sequence[Run]) -> str:
    held = [entry.ok for run in runs for entry in run.entries if entry.kind == "expect"]
    text = (
        f"{sum(held):,} of {counted(len(held), 'expectation')} held" if held else "no expectations"
    )
    troubles = [
        f"{count:,} {outcome}"
        for outcome in get_args(Outcome)[1:]
        if (count := sum(run.outcome == outcome for run in runs))
    ]
    return f"{text} in {counted(len(runs), 'run')}" + f" ({', '.join(troubles)})" * bool(troubles)


def as_json(run: Run, timings: bool) -> dict[str, Any]:
    def timed(part: Run | Entry) -> dict[str, float]:
        return {"seconds": round(part.seconds, 4)} if timings else {}

    entries = [
        {"kind": e.kind, "source": e.source, "place": e.place, "ok": e.ok, "values": e.values}
        | timed(e)
        for e in run.entries
    ]
    return {
        "experiment": run.experiment,
        "parameters": run.parameters,
        "seed": run.seed,
        "outcome": run.outcome,
        "error": run.error,
        "entries": entries,
    } | timed(run)
