"""Shortest routes through a machine that may be partly known."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from .trace import Word

Place = TypeVar("Place", bound=Hashable)


def routes(
    start: Place, exits: Callable[[Place], Iterable[tuple[int, Place | None]]]
) -> Iterator[tuple[Place, Word]]:
    """Every place within reach, nearest first, with the moves that lead there."""
    queue: list[tuple[Place, Word]] = [(start, [])]
    seen = {start}
    yield queue[0]
    for place, route in queue:
        for move, target in exits(place):
            if target is not None and target not in seen:
                seen.add(target)
                queue.append((target, [*route, move]))
                yield queue[-1]
