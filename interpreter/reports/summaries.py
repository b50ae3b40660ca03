"""Each kind of result in a few lines and a few figures."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check.signatures import CALLS, FIELDS
from .values import counted, listed, percent, plain

if TYPE_CHECKING:
    from ..core.examples import Examples
    from ..engines.automata.model import Model

MOST_TESTS_LISTED = 12
UNFINISHED = {
    "budget": "the budget was spent",
    "exhausted": "the search was exhausted",
    "nondeterministic": "the box is not deterministic",
    "interrupted": "interrupted",
}


class Summary(NamedTuple):
    lines: list[str]
    values: dict[str, Any]
    figures: list[str]  # the values that a narrow table shows


def summarise(call: str, result: Any, arguments: Mapping[str, Any]) -> Summary:
    if call == "accuracy":
        return _accuracy(result, arguments["on"])
    if call in _SUMMARIES:
        return _SUMMARIES[call](result)
    values = _fields(call, result)
    return Summary(str(result).splitlines(), values, list(values)[:2])


def finished(result: object) -> bool:
    return getattr(result, "stop", None) not in UNFINISHED


def _fields(call: str, result: object) -> dict[str, Any]:
    return {name: plain(getattr(result, name)) for name in FIELDS.get(CALLS[call].result, ())}


def model_summary(model: Model) -> Summary:
    size = (
        counted(model.states or 0, "state")
        if model.diversity is None
        else f"diversity {model.diversity:,}"
    )
    cost = f"{counted(model.moves, 'move')} and {counted(model.senses, 'sense')}"
    ending = "" if finished(model) else f"; unfinished: {UNFINISHED[model.stop]}"
    lines = [f"{size}, from {cost}{ending}", *model.note.splitlines()]
    tests = getattr(model.machine, "tests", ())
    if 0 < len(tests) <= MOST_TESTS_LISTED:
        lines.append(f"canonical tests: {listed(tests)}")
    values = _fields("learn", model) | {"note": model.note}
    return Summary(lines, values, ["diversity", "states", "moves", "senses"])


def concept_summary(concept: Any) -> Summary:
    lines = str(concept).splitlines()
    if finished(concept):
        lines.append(f"size {concept.size}" + (", proved smallest" if concept.smallest else ""))
    else:
        lines += [f"unfinished: {UNFINISHED[concept.stop]}", *str(concept.account).splitlines()]
    values = _fields("induce", concept) | {"concept": str(concept), "smallest": concept.smallest}
    return Summary(lines, values, ["size"])


def examples_summary(examples: Examples) -> Summary:
    positive = int(examples.labels.sum())
    line = f"{counted(len(examples), 'example')}, {positive:,} of them positive"
    return Summary([line], {"size": len(examples), "positive": positive}, [])


def _accuracy(share: float, on: Any) -> Summary:
    basis = counted(len(on), "example") if hasattr(on, "labels") else "a fresh long walk"
    return Summary([f"{percent(share)} right on {basis}"], {"value": plain(share)}, ["value"])


def _box(box: Any) -> Summary:
    line = f"{counted(box.states, 'state')} and {counted(len(box.actions), 'input')}"
    return Summary([line], {"states": box.states}, [])


_SUMMARIES: dict[str, Callable[[Any], Summary]] = {
    "learn": model_summary,
    "induce": concept_summary,
    "sample": examples_summary,
    "load_examples": examples_summary,
    "load_dot": _box,
}
