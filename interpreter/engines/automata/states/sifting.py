"""Building a Mealy machine by queries that all begin in one known state.

Each leaf of the tree holds a few random moves, which are made without going back to the start.
"""

import math
import random
from collections.abc import Iterable
from itertools import takewhile

from ..trace import RESET, Word
from . import tuning
from .anchors import Anchor, LostAnchorError, Reset
from .hypothesis import Draft, Hypothesis
from .observations import Observations
from .prior import Prior
from .record import BLIND, Record
from .tree import UNKNOWN, Answer, Node, Tree, parting
from .votes import VotedObservations


class Sifting(Tree):
    def __init__(
        self,
        record: Record,
        rng: random.Random,
        anchor: Anchor,
        votes: VotedObservations | None = None,
        prior: Prior | None = None,
    ) -> None:
        self._record, self._rng, self._anchor, self._votes = record, rng, anchor, votes
        self._tree = Observations(record, anchor)
        self._observations = votes or self._tree
        super().__init__(record.width, self._observations, fallible=votes is not None)
        self._outputs: list[list[int]] = []  # by state and action
        self._prior = prior
        self._former: dict[int, int] = {}  # the prior's number for each state that it had
        self._changed = record.probe.moves if prior else None  # when the box last differed from it
        self._root = self._lent(prior, prior.states, None) if prior else Node(self._tail(), None)
        self._balanced = math.inf if prior else 0  # the prior's tree has leaves to fill
        self._counterexamples: list[Word] = []
        self._sought = self._offered = False
        self._seen = -1  # the trace's length after the last step

    @property
    def coverage(self) -> float:
        return 1 - min(1.0, len(self._unsifted) / max(1, self.size * len(self._actions)))

    def draft(self) -> Draft:
        return [
            [None if step[0] == UNKNOWN else step for step in zip(*row, strict=True)]
            for row in zip(self._targets, self._outputs, strict=True)
        ]

    def step(self) -> Hypothesis | None:
        if self._seen != self._record.now:
            self._observations.catch_up()
        try:
            if not self._access:
                self._classify([], certain=True)
            elif self._unsifted:
                self._sift(*self._unsifted.popleft())
            elif self._counterexamples:
                self._analyse()
            else:
                return self._replay()
        finally:
            self._seen = self._record.now
        return None

    # Sifting

    def _sift(self, source: int, action: int, certain: bool = False) -> None:
        """Unless it must be `certain`, a glitch may give the wrong target; tests will show that."""
        ask = self._observations.certain if certain else self._observations.answer
        word = [*self._access[source], action]
        (output,) = ask(word[:-1], word[-1:])
        target = 0 if self._anchor.leads_here(action, output) else self._classify(word, certain)
        (output,) = ask(word[:-1], word[-1:])  # it has had more votes by now
        self._outputs[source][action] = output
        self._lead(source, action, target)
        if self._prior:
            former = self._former.get(source)
            step = self._former.get(target), (output,)
            if former is None or step != self._prior.run(former, [action]):
                self._changed = self._record.probe.moves

    def _occupy(self, leaf: Node, response: Answer, word: Word) -> int:
        state = super()._occupy(leaf, response, word)
        if leaf.former is not None:
            self._former[state] = leaf.former
        return state

    def _lent(self, prior: Prior, states: list[int], parent: Node | None) -> Node:
        """The prior's tree for those of its states, with vacant leaves."""
        made = parent.word if parent else []
        if len(states) == 1:
            return Node(made or self._tail(), parent, former=states[0])
        word, parts = prior.split(states, made)
        node = Node(word, parent)
        node.children = {seen: self._lent(prior, part, node) for seen, part in parts.items()}
        return node

    def _new_state(self, access: Word) -> int:
        self._outputs.append([BLIND] * len(self._actions))
        return super()._new_state(access)

    def _discriminator(self, word: Word, leaf: Node) -> Word:
        """A run that only outdoes the last is a count, so a far longer one finds many states."""

        def run(moves: Iterable[int]) -> int:
            return len([*takewhile(word[-1].__eq__, moves)])

        length = run(reversed(word))
        stem = word[: len(word) - length]
        alike = (node.word for node in leaf.ancestors() if node.word[: len(stem)] == stem)
        last = max((run(other[len(stem) :]) for other in alike), default=0)
        counts = length > 2 and length <= 2 * last + 4
        return word + word[-1:] * (tuning.STRETCH * length * counts)

    def _leaf_word(self, made: Word) -> Word:
        return made + self._tail()

    def _tail(self) -> Word:
        return self._rng.choices(
            self._actions, k=1 + int(math.log(self.size + 1, tuning.TAIL_BASE))
        )

    # Counterexamples

    def _replay(self) -> Hypothesis | None:
        """Run the whole trace through the machine, and keep the runs that it gets wrong."""
        if self._votes:
            short = (self._shortened(word, tuning.VOTED_TAIL) for word in self._votes.suspects())
            self._counterexamples = [*filter(None, short)]
            self._anchor.go()
            return None if self._counterexamples else self._hypothesis(0)
        # After a failed check, the last run is enough to go on with.
        since, self._offered = self._tree.latest * self._offered, False
        starts, here = self._anchor.starts(since), None
        misfits, origin = [], 0
        for began, ended in zip(starts, [*starts[1:], self._record.now], strict=True):
            if not here:  # else the machine has missed the sign, and its run goes on
                origin = began
            here, time = self._follow(here or 0, began, ended)
            if here is None and self._record.trace.moves[time] != RESET:
                misfits.append(self._record.trace.moves[origin : time + 1])
        if misfits:
            misfits.sort(key=len, reverse=True)
            if not (shortest := self._shortened(misfits.pop(), tuning.TAIL)):
                raise LostAnchorError
            self._counterexamples = [word for word in misfits if len(word) <= tuning.TAIL]
            self._counterexamples.append(shortest)
        elif here is None:
            self._anchor.go()
        elif not since:
            self._offered = True
            return self._hypothesis(here)
        return None

    def _hypothesis(self, here: int) -> Hypothesis | None:
        """But first, states of the prior that have not come up are looked for where they were."""
        if self._prior and not self._sought:
            self._sought, found = True, {*self._former.values()}
            lost = (state for state in self._prior.states if state not in found)
            self._counterexamples = [word for s in lost for word in self._prior.witnesses(s)][::-1]
            return None
        start = 0 if isinstance(self._anchor, Reset) else None
        return Hypothesis(self._targets, self._outputs, here, start, self._changed)

    def _follow(self, state: int, began: int, ended: int) -> tuple[int | None, int]:
        """The state at the end; or None, and the time of the first move that does not fit."""
        moves, seen = self._record.trace.moves, self._record.outputs
        targets, outputs = self._targets, self._outputs
        for time, move in enumerate(moves[began:ended], began):
            if move < 0 or outputs[state][move] != seen[time + 1] != BLIND:
                return None, time
            state = targets[state][move]
        return state, ended

    def _shortened(self, word: Word, kept: int) -> Word | None:
        """A counterexample with an access word for all but the word's end; None if it is none."""
        states = self._states_along(word)
        while True:
            cut, kept = max(0, len(word) - kept), 2 * kept
            if self._parting(query := self._access[states[cut]] + word[cut:]):
                return query
            if not cut:
                return None

    def _parting(self, word: Word) -> int:
        return parting(self._answer([], word), self._expected(word))

    def _expected(self, word: Word) -> Answer:
        states = self._states_along(word)
        return tuple([self._outputs[s][move] for s, move in zip(states, word, strict=False)])

    def _analyse(self) -> None:
        """Find a transition of a counterexample that leads to the wrong state."""
        word = self._counterexamples[-1]
        if not (length := self._parting(word)):
            self._counterexamples.pop()
            return
        word = word[:length]
        states, expected = self._states_along(word), self._expected(word)
        if self._answer(self._access[states[length - 1]], word[-1:]) != expected[-1:]:
            self._sift(states[length - 1], word[-1], certain=True)
            return

        def surprises(cut: int) -> bool:
            return self._answer(self._access[states[cut]], word[cut:]) != expected[cut:]

        self._blame(word, length - 1, surprises)
