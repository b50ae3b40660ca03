"""The inference procedure of section 2.4. Each version brings its own test of equivalence."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random

from ....core.errors import InputError
from ..graph import UpdateGraph
from ..probe import Probe
from .check import passes_check
from .forest import Forest, Leaf, Test
from .robot import Outcome, Robot
from .simulation import Simulation

_RECENT_MOVES = 5_000  # enough to tell where an unfinished model stands


class StartOverError(Exception):
    """An earlier conclusion can no longer be trusted."""


class Procedure(ABC):
    """`tolerance` is the chance of a wrong model that the experiments aim to stay below."""

    unit = "classes"
    checking = False
    misfits: Sequence[int] = ()
    _caution = 2  # actions that copy make unlike tests agree more often than chance would

    def __init__(self, probe: Probe, rng: Random, tolerance: float = 0.01) -> None:
        if not 0 < tolerance < 1:
            raise InputError(f"the error tolerance must lie between 0 and 1, not {tolerance}")
        self.converged = False
        self.experiments = 0
        self.settled = 0
        self._robot = Robot(probe, rng)
        self._trace = probe.trace
        self._tolerance = tolerance
        self._effort = 1  # doubles whenever a conclusion turns out wrong
        self._seen: defaultdict[int, Counter[int]] = defaultdict(Counter)  # by sensor
        self._begin()

    @property
    def size(self) -> int:
        return len(self._forest.tests)

    def step(self) -> None:
        """Examine one test, or check the finished model."""
        try:
            if self.converged:  # and then refuted
                self._refute()
            if leaves := self._forest.leaves():
                self._examine(self._choose(leaves))
            else:
                self._check()
        except StartOverError:
            self._begin()

    def machine(self) -> UpdateGraph:
        forest, trace = self._forest, self._trace
        if not self.converged:
            self._final = Simulation(forest, trace, max(0, trace.now - _RECENT_MOVES))
        self._final.catch_up()
        values = {t: trace.values[value] for t, value in self._final.known().items()}
        unexamined = forest.sensors - len(forest.roots)
        edges = forest.edges + [[None] * forest.actions] * unexamined
        roots = [*forest.roots, *range(self.size, len(edges))]
        return UpdateGraph.canonical(trace.actions, trace.sensors, edges, roots, values)

    def _begin(self) -> None:
        """Step 1."""
        self._forest = Forest(len(self._trace.actions), len(self._trace.sensors))
        self._last: tuple[int, int | None] = (0, None)  # the class and action last placed

    def _choose(self, leaves: list[Leaf]) -> Leaf:
        """Step 2: the least test, by length and then alphabetically."""
        return min(leaves, key=lambda leaf: (len(leaf.test.word), leaf.test))

    def _along_run(self) -> Leaf | None:
        """Following one action until it comes round gives the periods that section 2.6 uses."""
        target, action = self._last
        if action is None or self._forest.edges[target][action] is not None:
            return None
        return self._forest.leaf(target, action)

    def _examine(self, leaf: Leaf) -> None:
        """Step 3: the test is square. Or step 4: it is canonical."""
        target = self._find_equivalent(leaf)
        if target is None:
            target = self._forest.add_class(leaf)
        self._forest.place(leaf, target)
        self._last = target, leaf.action

    @abstractmethod
    def _find_equivalent(self, leaf: Leaf) -> int | None:
        """The known class that the test belongs to."""

    def _agree(self, test: Test, experiment: Callable[[], Outcome | None]) -> bool:
        """Repeat the experiment, with a random walk before each, until it fails or convinces.

        Agreeing on a rare value counts for more than agreeing on a common one. A sensor that
        never varies gives no evidence at all, so the number of experiments is limited too.
        """
        edges = (self.size + 1) * self._forest.actions
        needed = self._caution * self._effort * math.log2(edges / self._tolerance)
        seen, evidence = self._seen[test.sensor], 0.0
        for _ in range(math.ceil(needed * max(4, self.size))):
            self._walk(self._span(test))
            self.experiments += 1
            outcome = experiment()
            if outcome is None:
                return False
            seen.update(outcome)
            if outcome[0] != outcome[1]:
                return False
            evidence += math.log2(seen.total() / seen[outcome[0]])
            if evidence >= needed:
                break
        return True

    def _walk(self, longest: int) -> None:
        self._robot.do(self._robot.random_word(longest))

    def _span(self, test: Test) -> int:
        """The length of random words: a longer test looks at a part that takes longer to stir."""
        return 2 * (self._effort + len(test.word) + 1)

    def _check(self) -> None:
        self.settled = self._robot.probe.moves
        self._final = Simulation(self._forest, self._trace, 0)
        rounds = self._effort * math.ceil(1 - math.log2(self._tolerance))
        self.converged = passes_check(self._forest, self._final, self._robot, rounds)
        if not self.converged:
            self._refute()

    def _refute(self) -> None:
        self._effort, self.converged = self._effort * 2, False
        raise StartOverError
