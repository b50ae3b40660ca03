"""The first test of each hypothesis: random conformance tests, whose every move is kept.

Most wrong hypotheses fail within a few moves for each transition, and what they were shown on the
way is evidence for the next one.
"""

import random
from collections.abc import Callable
from itertools import takewhile

from ..conformance.suite import Suite, Tests
from ..learner import DeadEndError
from ..minimisation import Table, minimise
from ..trace import RESET
from . import tuning
from .hypothesis import Hypothesis
from .record import Record

_STEP = 200  # moves, between two looks at the budget


class ShortCheck:
    def __init__(self, record: Record, rng: random.Random, hypothesis: Hypothesis) -> None:
        self._record, self._began = record, record.now
        (targets, outputs, tests), merged = minimise(hypothesis.targets, hypothesis.outputs)
        self.table = Table(targets, outputs, [words or [[]] for words in tests])
        self.start = None if hypothesis.start is None else merged[hypothesis.start]
        self.state = merged[hypothesis.here]
        self.suite = Suite(self.table, self.start, lambda: self.state, rng)
        self.finished = False

    @property
    def moves(self) -> int:
        return len(self._record.moves) - self._began

    def passes(self, tests: Tests) -> bool:
        """Run the next few tests."""
        record, (targets, outputs, _) = self._record, self.table
        moves, start = record.moves, self.start or 0
        end = len(moves) + _STEP
        for test in tests:
            state = self.state
            for move, output in zip(test, record.run(test), strict=True):
                if move == RESET:
                    state = start
                elif output == outputs[state][move]:
                    state = targets[state][move]
                else:
                    return False
            self.state = state
            if len(moves) >= end:
                return True
        self.finished = True
        return True

    def up_to(self, bound: int) -> Tests:
        """All that could show a further state, if the box has no more than so many."""
        size, cost, width = len(self.table.targets), 0, self._record.width
        for extra in range(bound - size + 2):
            if extra > 1 and cost * width > self._record.probe.moves_left:
                raise DeadEndError(
                    "budget",
                    f"The model passed every test for a box of up to {size + extra - 2} "
                    f"states. Each further state up to max_states={bound} multiplies the moves "
                    f"by {width}, and the budget does not allow the next.",
                )
            began = self.moves
            yield from self.suite.bounded(extra)
            cost = self.moves - began


def short_tests(suite: Suite, moves: Callable[[], int], caution: int) -> Tests:
    """`moves` counts those made. `caution` is more, for a box that is slow to show its states."""

    def within(most: int, tests: Tests) -> Tests:
        end = moves() + most
        return takewhile(lambda _: moves() < end, tests)

    count = suite.transition_count
    usual = min(tuning.CHECK_EACH * count, tuning.LARGE + tuning.CHECK_EACH_IF_LARGE * count)
    least = tuning.CHECK_IF_SILENT if suite.silent else tuning.LEAST_CHECK
    walks = max(least, usual + min(caution, tuning.MOST_CAUTION))
    yield from within(walks, suite.random_walks())
    yield from within(tuning.LARGE, suite.pairs())
    yield from within(walks, suite.detours())
