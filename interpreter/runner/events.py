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
    span: Span
    values: tuple[Shown, ...]


class StopRead(NamedTuple):
    """The experiment has asked why an engine stopped, and so allows for an unfinished answer."""

    of: Any


Event = Result | Expectation | Show | StopRead
