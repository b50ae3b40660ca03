"""Sections 2.4 and 2.5: compare each test with each canonical test, by periodicity."""

from functools import partial

from .forest import Leaf, Test
from .procedure import Procedure, StartOverError
from .robot import Outcome


class SimpleLearner(Procedure):
    """Tries the bounds 2, 4, 8... on the diversity, and starts over when one proves too low."""

    _bound = 2

    def _find_equivalent(self, leaf: Leaf) -> int | None:
        for number, canonical in enumerate(self._forest.tests):
            if self._agree(leaf.test, partial(self._experiment, canonical, leaf.test)):
                return number
        if self.size == self._bound:
            raise self._bound_too_low()
        return None

    def _experiment(self, canonical: Test, test: Test) -> Outcome:
        if test.compatible(canonical):
            return self._robot.compare_compatible(canonical, test)
        outcome = self._robot.compare_by_period(canonical, test, self._bound, self._span(test))
        if outcome is None:
            raise self._bound_too_low()
        return outcome

    def _bound_too_low(self) -> StartOverError:
        self._bound *= 2
        return StartOverError()
