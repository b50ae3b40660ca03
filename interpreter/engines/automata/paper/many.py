"""Version M (section 2.6): each experiment compares many tests with many others."""

from collections import defaultdict
from functools import partial

from .forest import Leaf, Test
from .procedure import Procedure
from .robot import Outcome
from .simulation import Simulation

_FIRST_BOUND = 8


class ManyLearner(Procedure):
    """Simulates the unfinished model while it experiments.

    The edges known so far carry each reading to other tests at other moments. Whenever a leaf
    and a class turn out to have had different values at one moment, they are told apart for good,
    whichever pair the experiment was aimed at.
    """

    def _begin(self) -> None:
        super()._begin()
        self._simulation = Simulation(self._forest, self._trace, self._trace.now)
        self._apart: defaultdict[tuple[int | None, int | None], set[int]] = defaultdict(set)
        self._moments: list[tuple[list[int], int, list[int]]] = []  # cells, move, cells
        self._bound = _FIRST_BOUND * self._effort

    def _choose(self, leaves: list[Leaf]) -> Leaf:
        return self._along_run() or super()._choose(leaves)

    def _find_equivalent(self, leaf: Leaf) -> int | None:
        forest, apart = self._forest, self._apart[leaf.parent, leaf.action]

        def needs_period(candidate: int) -> bool:
            return forest.way(candidate, forest.roots, range(forest.actions)) is None

        for candidate in sorted(set(range(self.size)) - apart, key=needs_period):
            experiment = partial(self._experiment, leaf.test, candidate)
            if candidate not in apart and self._agree(leaf.test, experiment):
                return candidate
        return None

    def _walk(self, longest: int) -> None:
        self._robot.do_and_look(self._robot.random_word(longest))

    def _experiment(self, test: Test, candidate: int) -> Outcome:
        # Knowledge can mislead: a word that makes the candidate known may also wipe out what
        # tells the two apart. After a mistake, more and more experiments do without it.
        if test.compatible(self._forest.tests[candidate]):
            outcome = self._robot.compare_compatible(self._forest.tests[candidate], test)
        else:
            trusting = self._robot.rng.random() < 1 / self._effort
            outcome = (trusting and self._by_knowledge(test, candidate)) or self._by_period(
                test, candidate
            )
        self._tell_apart()
        return outcome

    def _by_knowledge(self, test: Test, candidate: int) -> Outcome | None:
        """Move until the simulation knows the candidate's value, then execute the test."""
        self._follow()
        known = self._simulation.known()
        order = self._robot.rng.sample(range(self._forest.actions), self._forest.actions)
        if (way := self._forest.way(candidate, known, order)) is None:
            return None
        word, source = way
        self._robot.do_and_look(word + test.word)
        return known[source], self._robot.probe.sense(test.sensor)

    def _by_period(self, test: Test, candidate: int) -> Outcome:
        pair = self._forest.tests[candidate], test
        while not (outcome := self._robot.compare_by_period(*pair, self._bound, self._span(test))):
            self._bound *= 2
        return outcome

    def _follow(self) -> None:
        simulation = self._simulation
        while simulation.time < self._trace.now:
            before, move = simulation.cells, self._trace.moves[simulation.time]
            simulation.advance()
            self._moments.append((before, move, simulation.cells))
        simulation.catch_up()
        if simulation.contradicted:
            self._refute()

    def _tell_apart(self) -> None:
        """The leaf "a, then t" had the value before the move a that t has after it."""
        self._follow()
        values, edges = self._simulation.values, self._forest.edges
        for before, move, after in self._moments:
            leaves = [
                t for t, cell in enumerate(after) if cell in values and edges[t][move] is None
            ]
            known = self._simulation.known(before) if leaves else {}
            for t in leaves:
                self._apart[t, move].update(u for u in known if known[u] != values[after[t]])
        self._moments.clear()
