"""Finding out where the box is without a reset."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..trace import Word
from .discrimination import Edge
from .record import BLIND, Record, Response


@dataclass(eq=False, slots=True)
class Landmark(Edge):
    """A run of moves and outputs that is taken always to end in the same state.

    Once the trace refutes that, the landmark gets a `word`, and longer landmarks as children.
    """

    history: Word = field(default_factory=list)
    word: Word | None = None
    children: dict[Response, Landmark] = field(default_factory=dict)


class Homing:
    """An adaptive homing sequence, and every place where the trace happens to follow it."""

    def __init__(self, record: Record, word: Word, since: int) -> None:
        self._record = record
        self._root = Landmark(word=word)
        self._scanned = since
        self._open: list[tuple[Landmark, int]] = []  # matches that the next moves may continue

    def run(self) -> None:
        node: Landmark | None = self._root
        while node is not None and node.word is not None:
            node = node.children.get(self._record.run(node.word))

    def extend(self, landmark: Landmark, word: Word) -> None:
        landmark.word = word
        self._open += [(landmark, time) for time in sorted(landmark.times)]
        landmark.times.clear()

    def sightings(self) -> Iterator[tuple[Landmark, int]]:
        """Each landmark that was passed since the last call, with the time."""
        moves, now = self._record.moves, self._record.now
        word = self._root.word or []
        starts = range(self._scanned, now + 1 - len(word))
        self._scanned = max(self._scanned, starts.stop)
        matches, self._open = self._open, []
        matches += [
            (self._root, time)
            for time in starts
            if (time == now or moves[time] != BLIND) and moves[time : time + len(word)] == word
        ]
        for node, time in matches:
            while node.word is not None:
                end = time + len(node.word)
                if end > now:
                    self._open.append((node, time))
                if moves[time:end] != node.word:
                    break
                node, time = self._child(node, node.word, time), end
            else:
                yield node, time

    def _child(self, node: Landmark, word: Word, time: int) -> Landmark:
        response = self._record.response(time, len(word))
        if response not in node.children:
            node.children[response] = Landmark(history=node.history + word)
        return node.children[response]
