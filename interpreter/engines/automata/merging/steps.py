"""Sessions as one flat list of numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

END = -1  # follows each session
START = -1, -1  # the pair that opens a true session, among sessions that are adrift

Pair = tuple[int, int]  # an input and its output
Session = list[int]  # of symbols


class Columns(NamedTuple):
    """Sessions side by side, the longest first, so that numpy can take a step in all at once."""

    order: NDArray[np.int64]  # the number of each session
    symbols: list[NDArray[np.int64]]  # by time, for the sessions that last so long


@dataclass
class Steps:
    """A symbol is the number of an input with its output. A place is an index into `symbols`."""

    symbols: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the first place of each session
    pairs: list[Pair] = field(default_factory=list)  # by symbol
    numbers: dict[Pair, int] = field(default_factory=dict)
    looks: set[int] = field(default_factory=set)  # inputs that read a sensor, and change nothing
    adrift: bool = False  # if so, each session opens with a symbol that stands for where it begins

    def __len__(self) -> int:
        return len(self.symbols) - len(self.starts)

    def symbol(self, pair: Pair) -> int:
        number = self.numbers.setdefault(pair, len(self.pairs))
        if number == len(self.pairs):
            self.pairs.append(pair)
        return number

    def add(self, session: Iterable[int]) -> None:
        self.starts.append(len(self.symbols))
        self.symbols += session
        self.symbols.append(END)

    def sessions(self) -> Iterator[list[int]]:
        for start, following in zip(
            self.starts, [*self.starts, len(self.symbols)][1:], strict=True
        ):
            yield self.symbols[start : following - 1]

    def columns(self, horizon: int | None = None) -> Columns:
        symbols, starts = np.array(self.symbols, int), np.array(self.starts, int)
        lengths = np.diff(starts, append=len(symbols)) - 1
        order = np.argsort(-lengths, kind="stable")
        times = np.arange(lengths.max(initial=0))[:horizon]
        widths = enumerate(np.searchsorted(-lengths[order], -times))
        return Columns(order, [symbols[starts[order[:width]] + time] for time, width in widths])

    def like(self, sessions: Iterable[Iterable[int]]) -> "Steps":
        """Other sessions, whose symbols have the same numbers."""
        other = Steps(pairs=self.pairs.copy(), numbers=self.numbers.copy(), looks=self.looks)
        for session in sessions:
            other.add(session)
        return other

    def shares(self) -> list[float]:
        """Of each symbol among those of its input, smoothed towards equal shares."""
        counts = Counter(self.symbols)
        weights = [(counts[symbol] + 1) ** 0.5 for symbol in range(len(self.pairs))]
        totals: dict[int, float] = {}
        for (action, _), weight in zip(self.pairs, weights, strict=True):
            totals[action] = totals.get(action, 0.0) + weight
        return [w / totals[action] for (action, _), w in zip(self.pairs, weights, strict=True)]
