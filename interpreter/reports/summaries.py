"""Each kind of result in a few lines and a few figures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check.signatures import BOX, EXAMPLES, FIELDS
from ..check.types import Record, Type
from .values import counted, percent, plain

if TYPE_CHECKING:
    from ..core.examples import Examples
    from ..engines.induce.concept import Concept


class Summary(NamedTuple):
    lines: list[str]
    values: dict[str, Any]
    figures: list[str]  # the values that a narrow table shows


def result(
    name: str,
    fields: dict[str, Type],
    figures: Sequence[str] = (),
    lines: Callable[[Any], list[str]] = lambda value: str(value).splitlines(),
    more: Callable[[Any], dict[str, Any]] = lambda value: {},
) -> Record:
    """Declares a kind of result. An experiment reads its `fields`; `--json` has `more` as well."""

    def summary(value: Any) -> Summary:
        values = {field: plain(getattr(value, field)) for field in fields} | more(value)
        return Summary(lines(value), values, list(figures))

    type = Record(name)
    FIELDS[type], _SUMMARIES[type] = fields, summary
    return type


def summarise(type: Type, value: Any) -> Summary:
    if type in _SUMMARIES:
        return _SUMMARIES[type](value)
    return Summary(str(value).splitlines(), {}, [])


def _examples(examples: Examples) -> Summary:
    if examples.sort != "bool":
        line = f"{counted(len(examples), 'example')}, labelled with {examples.sort}"
        return Summary([line], {"size": len(examples), "positive": None}, [])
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


def _box(box: Any) -> Summary:
    line = f"{counted(box.states, 'state')} and {counted(len(box.actions), 'input')}"
    return Summary([line], {"states": box.states}, [])


_SUMMARIES: dict[Type, Callable[[Any], Summary]] = {EXAMPLES: _examples, BOX: _box}
