"""The observation tree: every run from one known state, so that no query is made twice.

A node is the moment of the trace at which its word was first run. So most edges are just the
trace's next move, and only the places where runs part are stored.
"""

from ..trace import Word
from .anchors import Anchor, LostAnchorError
from .record import Record, Response

ROOT = -1


class Observations:
    def __init__(self, record: Record, anchor: Anchor) -> None:
        self._record, self._anchor = record, anchor
        self._branches: dict[tuple[int, int], int] = {}  # by node and move
        self.latest = 0  # when the latest run began

    def catch_up(self) -> None:
        """Take in the runs that others made."""
        moves, outputs, now = self._record.moves, self._record.outputs, self._record.now
        starts = self._anchor.starts(self.latest)
        for began, ended in zip(starts, [*starts[1:], now], strict=False):
            node = ROOT
            for time in range(began, ended):
                if moves[time] < 0:
                    break
                if (child := self._child(node, moves[time])) is None:
                    self._branches[node, moves[time]] = time + 1
                    break
                if outputs[child] != outputs[time + 1]:
                    raise LostAnchorError
                node = child
            self.latest = began

    def answer(self, prefix: Word, word: Word) -> Response:
        """A membership query: the outputs of the word, after the prefix."""
        moves, outputs, branches = self._record.moves, self._record.outputs, self._branches
        node, now, query = ROOT, len(moves), prefix + word
        seen: list[int] = []
        for move in query:
            if ROOT < node < now and moves[node] == move:
                node += 1
            elif (child := branches.get((node, move))) is not None:
                node = child
            else:
                return self._ask(query, node, seen)[len(prefix) :]
            seen.append(outputs[node])
        return tuple(seen[len(prefix) :])

    certain = answer  # the box has not been seen to glitch

    def _ask(self, query: Word, node: int, seen: list[int]) -> Response:
        """The tree knows the query as far as that node."""
        record, known = self._record, len(seen)
        if node == record.now:  # the box stands there
            return (*seen, *record.run(query[known:]))
        self._anchor.go()
        self.latest = began = record.now
        response = record.run(query)
        if response[:known] != tuple(seen):
            raise LostAnchorError
        self._branches[node, query[known]] = began + known + 1
        return response

    def _child(self, node: int, move: int) -> int | None:
        moves = self._record.moves
        if ROOT < node < len(moves) and moves[node] == move:
            return node + 1
        return self._branches.get((node, move))
