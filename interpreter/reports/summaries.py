"""Each kind of result in a few lines and a few figures."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check.signatures import (
    AGENT,
    ANALYSIS,
    BOX,
    CONCEPT,
    EXAM,
    EXAMPLES,
    FIELDS,
    MODEL,
    PLAN,
    VERDICT,
)
from ..check.types import Type
from .values import counted, listed, percent, plain

if TYPE_CHECKING:
    from ..core.examples import Examples
    from ..engines.automata.model import Model
    from ..engines.induce.concept import Concept

MOST_TESTS_LISTED = 12
UNFINISHED = {
    "budget": "the budget was spent",
    "exhausted": "the search was exhausted",
    "nondeterministic": "the box is not deterministic",
    "trapped": "the box fell into a trap",
    "interrupted": "interrupted",
}


class Summary(NamedTuple):
    lines: list[str]
    values: dict[str, Any]
    figures: list[str]  # the values that a narrow table shows


def summarise(type: Type, result: Any) -> Summary:
    if type in _SUMMARIES:
        return _SUMMARIES[type](result)
    values = _fields(type, result)
    return Summary(str(result).splitlines(), values, _FIGURES.get(type, list(values)[:2]))


def finished(result: object) -> bool:
    return getattr(result, "stop", None) not in UNFINISHED


def _fields(type: Type, result: object) -> dict[str, Any]:
    return {name: plain(getattr(result, name)) for name in FIELDS.get(type, ())}


def model_summary(model: Model) -> Summary:
    size = (
        counted(model.states or 0, "state")
        if model.diversity is None
        else f"diversity {model.diversity:,}"
    )
    resets = f", {counted(model.resets, 'reset')}" if model.resets else ""
    cost = f"{counted(model.moves, 'move')}{resets} and {counted(model.senses, 'sense')}"
    ending = "" if finished(model) else f"; unfinished: {UNFINISHED[model.stop]}"
    lines = [f"{size}, from {cost}{ending}", *model.note.splitlines()]
    if model.coverage:
        lines.append(f"the check, {model.check_moves:,} of those moves: {model.coverage}")
    tests = getattr(model.machine, "tests", ())
    if 0 < len(tests) <= MOST_TESTS_LISTED:
        lines.append(f"canonical tests: {listed(tests)}")
    values = _fields(MODEL, model) | {"note": model.note, "coverage": model.coverage}
    return Summary(lines, values, ["diversity", "states", "moves", "check_moves", "senses"])


def concept_summary(concept: Concept, warnings: bool = True) -> Summary:
    lines = str(concept).splitlines()
    proof = "proved smallest" if concept.smallest else "the smallest found"
    ending = proof if finished(concept) else f"unfinished: {UNFINISHED[concept.stop]}"
    lines += [f"size {concept.size}, {ending}", *concept.account.splitlines()]
    lines += [f"warning: {warning}" for warning in concept.warnings if warnings]
    values = _fields(CONCEPT, concept) | {
        "concept": str(concept),
        "smallest": concept.smallest,
        "disagreements": [row + 1 for row in concept.disagreements],
        "account": concept.account,
        "warnings": list(concept.warnings),
    }
    return Summary(lines, values, ["size"])


def examples_summary(examples: Examples) -> Summary:
    positive = int(examples.labels.sum())
    line = f"{counted(len(examples), 'example')}, {positive:,} of them positive"
    return Summary([line], {"size": len(examples), "positive": positive}, [])


def score(concept: Concept, examples: Examples) -> Summary:
    share = concept.accuracy(examples)
    right = round(share * len(examples))
    line = f"{right:,} of {counted(len(examples), 'example')} right, {percent(share)}"
    return Summary([line], {"size": len(examples), "right": right, "accuracy": share}, [])


def accuracy_summary(share: float, on: Any) -> Summary:
    basis = counted(len(on), "example") if hasattr(on, "labels") else "a fresh long walk"
    return Summary([f"{percent(share)} right on {basis}"], {"value": plain(share)}, ["value"])


def _plan(plan: Any) -> Summary:
    length = None if plan.actions is None else len(plan.actions)
    values = _fields(PLAN, plan) | {"length": length}
    return Summary(str(plan).splitlines(), values, ["length", "states"])


def _verdict(verdict: Any) -> Summary:
    more = {name: getattr(verdict, name) for name in ("inconclusive", "tested_moves", "coverage")}
    return Summary(str(verdict).splitlines(), _fields(VERDICT, verdict) | more, ["proved"])


def _box(box: Any) -> Summary:
    line = f"{counted(box.states, 'state')} and {counted(len(box.actions), 'input')}"
    return Summary([line], {"states": box.states}, [])


_FIGURES: dict[Type, list[str]] = {
    ANALYSIS: ["states", "diversity"],
    EXAM: ["success"],
    AGENT: ["moves", "rebuilds"],
}
_SUMMARIES: dict[Type, Callable[[Any], Summary]] = {
    MODEL: model_summary,
    CONCEPT: concept_summary,
    EXAMPLES: examples_summary,
    BOX: _box,
    PLAN: _plan,
    VERDICT: _verdict,
}
