"""The observation tree of a box that glitches: each step is settled by a vote.

A query is run once. Only an answer that is to make a state, or to blame a transition, is repeated
until one output leads at each step. A run votes at a step only if it agreed with the leaders on the
way, since a lost input spoils all that follows.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..glitches import MOST_RATE, Glitch, bounds
from ..learner import ChanceError
from ..trace import RESET, Word
from . import tuning
from .anchors import Reset
from .record import Record, Response


class OverturnedError(Exception):
    """An answer that was given as certain has been outvoted."""


@dataclass(slots=True)
class _Node:
    votes: int = 0
    ballots: dict[int, _Ballot] = field(default_factory=dict)  # by move


@dataclass(slots=True)
class _Ballot:
    leader: int
    outputs: dict[int, _Node] = field(default_factory=dict)
    promised: int | None = None  # the output that was given as certain

    @property
    def lead(self) -> int:
        rivals = (node.votes for output, node in self.outputs.items() if output != self.leader)
        return self.outputs[self.leader].votes - max(rivals, default=0)


class VotedObservations:
    def __init__(self, record: Record) -> None:
        self._record, self._reset, self._root = record, Reset(record), _Node()
        self._read = 0  # the trace is in the tree up to this time
        self._path: Word = []  # of the run that the box is on, if that has agreed with the leaders
        self._others: list[Word] = []
        self._overturned = False
        self.catch_up()
        self._others.clear()

    def catch_up(self) -> None:
        """Take in the runs that others made."""
        record = self._record
        starts = self._reset.starts(self._read + 1)
        for began, ended in zip(starts, [*starts[1:], record.now], strict=False):
            word, node, self._path = record.moves[began:ended], self._root, []
            word = word[: next((n for n, move in enumerate(word) if move < 0), len(word))]
            for number, move in enumerate(word):
                node = self._vote(node, move, record.outputs[began + number + 1])
            self._others.append(word)
        self._read = record.now

    def suspects(self) -> list[Word]:
        """The runs that others have made since the last call."""
        others, self._others = self._others, []
        return others

    def answer(self, prefix: Word, word: Word) -> Response:
        return self._settle(prefix + word, 1)[len(prefix) :]

    def certain(self, prefix: Word, word: Word) -> Response:
        query = prefix + word
        response = self._settle(query, tuning.LEAD)
        for ballot in self._ballots(query):
            ballot.promised = ballot.leader
        return response[len(prefix) :]

    def outvoted(self) -> Iterator[Glitch]:
        trace, stack = self._record.trace, [self._root]
        while stack:
            for move, ballot in stack.pop().ballots.items():
                for output, child in ballot.outputs.items():
                    if output == ballot.leader:
                        stack.append(child)
                        continue
                    shown = [*map(trace.shown, (output, ballot.leader))]
                    if child.votes == ballot.outputs[ballot.leader].votes:  # one is wrong
                        shown = [" or ".join(shown)]
                    yield from [Glitch(trace.actions[move], *shown)] * child.votes

    def _settle(self, query: Word, lead: int) -> Response:
        for _ in range(tuning.MOST_RUNS):
            ballots, exposure, last = list(self._ballots(query)), 1, None
            if self._overturned:
                self._overturned = False
                raise OverturnedError
            unsettled = len(ballots) < len(query)
            for number, ballot in enumerate(ballots):
                if len(ballot.outputs) > 1:
                    self._require_glitches(query[: number + 1], ballot, exposure)
                # Losses at quiet steps add up, and all lead the same way.
                needed = lead + exposure // 4 * (lead > 1)
                unsettled |= ballot.promised is None and ballot.lead < needed
                exposure, last = exposure + (ballot.leader == last), ballot.leader
            if not unsettled:
                return tuple([ballot.leader for ballot in ballots])
            self._ask(query)
        raise ChanceError(
            self._record.trace,
            query,
            "never gave the same readings often enough",
            or_else=", or it glitches too often for so many moves to come through",
        )

    def _ballots(self, query: Word) -> Iterator[_Ballot]:
        """Along the leaders, as far as the query has been run."""
        node = self._root
        for move in query:
            if (ballot := node.ballots.get(move)) is None:
                return
            yield ballot
            node = ballot.outputs[ballot.leader]

    def _require_glitches(self, word: Word, ballot: _Ballot, exposure: int) -> None:
        votes = sorted(ballot.outputs.items(), key=lambda each: -each[1].votes)
        total = sum(node.votes for _, node in votes)
        if bounds(total - votes[0][1].votes, total * exposure)[0] > MOST_RATE:
            trace = self._record.trace
            shown = (f"{trace.shown(output)} {node.votes:,} times" for output, node in votes[:2])
            raise ChanceError(trace, word, f"gave {' and '.join(shown)}")

    def _ask(self, query: Word) -> None:
        """Run it, going on from the last run if that began it, until it is outvoted."""
        record, done = self._record, len(self._path)
        path = list(self._ballots(self._path))
        if 0 < len(path) == done < len(query) and self._path == query[:done]:
            node = path[-1].outputs[path[-1].leader]
        else:
            node, done = self._root, 0
            record.run([RESET])
        self._path, agreed = [], True
        for move in query[done:]:
            (output,) = record.run([move])
            self._read, ballots, node = record.now, node.ballots, self._vote(node, move, output)
            agreed &= output == ballots[move].leader
            if output != ballots[move].leader and ballots[move].lead > 0:
                return
        self._path = query if agreed else []

    def _vote(self, node: _Node, move: int, output: int) -> _Node:
        ballot = node.ballots.get(move) or node.ballots.setdefault(move, _Ballot(output))
        child = ballot.outputs.get(output) or ballot.outputs.setdefault(output, _Node())
        child.votes += 1
        if child.votes > ballot.outputs[ballot.leader].votes:
            ballot.leader = output
            self._overturned |= ballot.promised is not None
            ballot.promised = None
        return child
