"""Choices with weights, and every way that a function's choices can fall."""

import itertools
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from ..core.dynamics import Chooser

Result = TypeVar("Result")

_TICKETS = 2**52 - 1  # about as many as a float can tell apart


class Weighted(Sequence[Any]):
    """A vast list in which each option is repeated by its weight, so that any chooser will do."""

    def __init__(self, options: Sequence[Any], weights: Sequence[float]) -> None:
        self.options, self.weights = options, weights
        self.totals = list(itertools.accumulate(weights))

    def __len__(self) -> int:
        return _TICKETS

    def __getitem__(self, ticket: Any) -> Any:
        totals = self.totals
        return self.options[
            bisect_right(totals, ticket / _TICKETS * totals[-1], 0, len(totals) - 1)
        ]

    def __contains__(self, option: object) -> bool:
        return option in itertools.compress(self.options, self.weights)


def every_way(run: Callable[[Chooser], Result]) -> Iterator[tuple[float, Result]]:
    """Runs it once for each sequence of choices, turning them over like an odometer."""
    picks: list[int] = []
    widths: list[int] = []
    probability = 1.0

    def choose(options: Sequence[Any]) -> Any:
        nonlocal probability
        if len(widths) == len(picks):
            picks.append(0)
        pick = picks[len(widths)]
        if not isinstance(options, Weighted):
            widths.append(len(options))
            probability /= len(options)
            return options[pick]
        possible = [place for place, weight in enumerate(options.weights) if weight]
        widths.append(len(possible))
        probability *= options.weights[possible[pick]] / options.totals[-1]
        return options.options[possible[pick]]

    while True:
        widths.clear()
        probability = 1.0
        result = run(choose)
        yield probability, result
        while picks and picks[-1] == widths[len(picks) - 1] - 1:
            picks.pop()
        if not picks:
            return
        picks[-1] += 1
