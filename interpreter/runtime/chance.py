"""Every way that a function's choices can fall."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from ..core.dynamics import Chooser

Result = TypeVar("Result")


def every_way(run: Callable[[Chooser], Result]) -> Iterator[tuple[float, Result]]:
    """Runs it once for each sequence of choices, turning them over like an odometer."""
    picks: list[int] = []
    widths: list[int] = []

    def choose(options: Sequence[Any]) -> Any:
        if len(widths) == len(picks):
            picks.append(0)
        widths.append(len(options))
        return options[picks[len(widths) - 1]]

    while True:
        widths.clear()
        result, probability = run(choose), 1.0
        for width in widths:
            probability /= width
        yield probability, result
        while picks and picks[-1] == widths[len(picks) - 1] - 1:
            picks.pop()
        if not picks:
            return
        picks[-1] += 1
