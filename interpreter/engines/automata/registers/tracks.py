"""Counterexamples for no moves: what a write did once from a control state, it must always do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .alphabet import Letters
from .patterns import Patterns, Query


class Clash(NamedTuple):
    """The prefixes seem to lead to one control state, but the suffix went differently."""

    prefixes: tuple[Letters, Letters]
    suffix: Letters
    queries: tuple[Query, ...]


@dataclass(slots=True)
class _Track:
    """A tree of the moves that followed a write."""

    shown: tuple[int, ...]  # by sensor: whether it showed the write; or else its reading
    query: tuple[Query, int]  # that first showed it, and the place of the write in its suffix
    onward: dict[int, _Track] = field(default_factory=dict)


class Tracks:
    """All that the queries so far say of one control automaton."""

    def __init__(self, targets: Sequence[Sequence[int]], patterns: Patterns) -> None:
        self._targets, self._patterns = targets, patterns
        self._roots: list[dict[int, _Track]] = [{} for _ in targets]
        self._filed: set[Query] = set()

    def clashes(self) -> Iterator[Clash]:
        """Among the queries that are new, the shortest first."""
        for query in sorted(self._patterns.answers.keys() - self._filed, key=_length):
            self._filed.add(query)
            yield from self._file(query)

    def _file(self, query: Query) -> Iterator[Clash]:
        (prefix, suffix), rows, state = query, self._patterns.answers[query], 0
        is_data = self._patterns.is_data
        last = {v: n for n, row in enumerate(rows) for v, d in zip(row, is_data, strict=True) if d}
        blank = [tuple(0 if d else v for v, d in zip(row, is_data, strict=True)) for row in rows]
        for letter in prefix:
            state = self._targets[state][letter]
        for place, first in enumerate(suffix):
            tracks, writes = self._roots[state], self._patterns.alphabet.writes(first)
            for step in range(place, len(suffix) if writes else place + 1):
                shown = blank[step]
                if step <= last.get(place, -1) and place in rows[step]:
                    pairs = zip(rows[step], is_data, strict=True)
                    shown = tuple(v == place if data else v for v, data in pairs)
                if (track := tracks.get(suffix[step])) is None:
                    track = tracks[suffix[step]] = _Track(shown, (query, place))
                elif track.shown != shown:
                    prefixes = prefix + suffix[:place], _prefix(*track.query)
                    yield Clash(prefixes, suffix[place : step + 1], (query, track.query[0]))
                    return
                tracks = track.onward
            state = self._targets[state][first]


def _prefix(query: Query, place: int) -> Letters:
    return query[0] + query[1][:place]


def _length(query: Query) -> tuple[int, Query]:
    return len(query[0]) + len(query[1]), query
