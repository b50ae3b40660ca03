"""The time limit of the running proof, for steps that lie too deep to be handed it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from ..core.budget import Allowance

_running: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


@contextlib.contextmanager
def within(allowance: Allowance) -> Iterator[None]:
    token = _running.set(allowance)
    try:
        yield
    finally:
        _running.reset(token)


def check_time() -> None:
    """Raises BudgetSpentError if the proof has run out of time."""
    if allowance := _running.get():
        allowance.check()
