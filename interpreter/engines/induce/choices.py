"""Sets of argument tuples, held compactly and handed out in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.boards import Ints
from ...core.columns import runs
from .equivalence import TermStore


@dataclass(frozen=True)
class Choices:
    """Each choice of the earlier arguments goes with one run of places for the last."""

    earlier: Sequence[Ints]
    starts: Ints
    stops: Ints
    order: Ints | None = None  # the runs are runs of this, if it is given

    def __len__(self) -> int:
        return int(self._lengths().sum())

    def _lengths(self) -> Ints:
        return (self.stops - self.starts).clip(0)

    def starting_at(self, starts: Ints) -> "Choices":
        return Choices(self.earlier, np.maximum(self.starts, starts), self.stops, self.order)

    def first(self, most: int) -> "Choices":
        lengths = self._lengths()
        kept = (most - lengths.cumsum() + lengths).clip(0, lengths)
        return Choices(self.earlier, self.starts, self.starts + kept, self.order)

    def unordered(self) -> "Choices":
        """One order of each pair."""
        if self.order is None:
            return self.starting_at(self.earlier[0])
        return self.starting_at(np.argsort(self.order)[self.earlier[0]])

    def batches(self, most: int) -> Iterator[list[Ints]]:
        lengths = self._lengths()
        ends = np.cumsum(lengths)
        total = int(ends[-1]) if len(ends) else 0
        shifts = self.starts - ends + lengths
        for first in range(0, total, most):
            serials = np.arange(first, min(first + most, total))
            rows = np.searchsorted(ends, serials, "right")
            last = serials + shifts[rows]
            earlier = [places[rows] for places in self.earlier]
            yield [*earlier, last if self.order is None else self.order[last]]


def by_total_size(stores: Sequence[TermStore], least: int, most: int) -> Choices:
    """Every tuple with a term from each store whose sizes add up to between the two bounds."""
    earlier: list[Ints] = []
    used = np.zeros(1, np.int64)
    for store in stores[:-1]:
        counts = store.below(most + 1 - used)
        places = runs(np.zeros_like(counts), counts)
        earlier = [*(chosen.repeat(counts) for chosen in earlier), places]
        used = used.repeat(counts) + store.sizes[places]
    return Choices(earlier, stores[-1].below(least - used), stores[-1].below(most + 1 - used))


def from_one_split(left: TermStore, right: TermStore, split_sizes: Ints, total: int) -> Choices:
    """Pairs of lists from one split whose sizes add up to `total`, the split counted once."""
    places = np.flatnonzero(left.sizes <= total)
    splits = left.terms.splits[places]
    stride = max(total, right.top) + 1
    keys = right.terms.splits * stride + right.sizes
    order = np.argsort(keys, kind="stable")
    wanted = splits * stride + total - left.sizes[places] + split_sizes[splits]
    keys = keys[order]
    starts, stops = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
    return Choices([places], starts, stops, order)
