"""Building a machine with no reset: choosing the next experiment for the folded trace."""

import random
from collections.abc import Iterable

from ....core.graphs import routes
from ..trace import Word
from . import tuning
from .counterexamples import Question
from .discrimination import State
from .folding import Folding, StartOverError
from .hypothesis import Draft, Hypothesis
from .record import Record


class Walker:
    """`step` raises DeepError if it takes more than `deep` moves to tell two states apart."""

    def __init__(self, record: Record, rng: random.Random, deep: float) -> None:
        self._record, self._rng = record, rng
        self._deep = deep
        self._folding = self._begin([], 0)

    def _begin(self, root: Word, states: int) -> Folding:
        """Each change of mind goes through all that is folded, so a small machine folds less."""
        kept = tuning.LEAST_FOLDED + tuning.FOLDED_EACH * states * self._record.width
        return Folding(self._record, root, self._deep, max(0, self._record.now - kept))

    @property
    def _live(self) -> list[State]:
        """A state that nothing leads to any more came of a wrong guess."""
        return [state for state in self._folding.states if state.entries]

    @property
    def size(self) -> int:
        return len(self._folding.states)

    @property
    def coverage(self) -> float:
        known = [edge.target is not None for state in self._live for edge in state.exits]
        return sum(known) / max(1, len(known))

    def draft(self) -> Draft:
        live = self._live
        numbers: dict[State | None, int] = {state: number for number, state in enumerate(live)}
        return [
            [
                (numbers[edge.target], edge.output)
                if edge.target in numbers and edge.output >= 0
                else None
                for edge in state.exits
            ]
            for state in live
        ]

    def step(self) -> Hypothesis | None:
        self._update()
        folding = self._folding
        if folding.question and self._ask(folding.question):
            return None
        if test := folding.test_due():
            self._record.run(test)
        elif state := folding.state:
            if not (folding.question or self._take_pending_edge(state)):
                return _hypothesis(state)
        else:
            folding.homing.run()
        return None

    def _update(self) -> None:
        while True:
            try:
                return self._folding.update()
            except StartOverError as restart:
                missing = max(0, restart.length - len(restart.word))
                padding = self._rng.choices(range(self._record.width), k=missing)
                self._folding = self._begin(restart.word + padding, self.size)

    def _ask(self, question: Question) -> bool:
        self._folding.judge.attempted(question)
        moves = [edge.move for edge in reversed(question.road) if edge.source]
        first, route = question.road[-1], None
        if here := self._folding.state:
            goal = first.source or first.target
            route = next((r for state, r in routes(here, _exits) if state is goal), None)
        if route is not None:
            self._record.run(route + moves + question.word)
        return route is not None

    def _take_pending_edge(self, here: State) -> bool:
        for state, route in routes(here, _exits):
            if pending := [edge for edge in state.exits if edge.pending]:
                edge = self._rng.choice(pending)
                assert edge.pending
                self._record.run([*route, edge.move, *edge.pending.word])
                return True
        return False


def _exits(state: State) -> Iterable[tuple[int, State | None]]:
    return [(edge.move, edge.target) for edge in state.exits]


def _hypothesis(here: State) -> Hypothesis:
    states = [state for state, _ in routes(here, _exits)]
    numbers: dict[State | None, int] = {state: number for number, state in enumerate(states)}
    targets = [[numbers[edge.target] for edge in state.exits] for state in states]
    return Hypothesis(targets, [[edge.output for edge in state.exits] for state in states], 0, None)
