"""What happens in an experiment, for whoever shows it."""

from typing import Any, NamedTuple

from ..diagnostics.source import Span


class Result(NamedTuple):
    """A call has returned a model, a verdict, a concept, an accuracy or the like."""

    call: str
    span: Span
    arguments: dict[str, Any]
    value: Any
    seconds: float


class Shown(NamedTuple):
    """A value, with the expression that gave it."""

    source: str
    value: Any  # as Python users see it
    text: str  # as it would be written in a program


class Expectation(NamedTuple):
    span: Span
    held: bool
    sides: tuple[Shown, ...]  # both sides of a comparison, or none


class Show(NamedTuple):
    values: tuple[Shown, ...]


Event = Result | Expectation | Show
