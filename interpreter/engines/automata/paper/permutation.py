"""Version P (section 2.6), for environments in which no action loses information."""

from functools import partial

from ....core.errors import InputError
from .forest import Leaf, Test
from .procedure import Procedure

_MAX_EFFORT = 16
_GUARD_SHARE = 0.2  # of the moves, spent on seeing whether a run will ever come round


class PermutationLearner(Procedure):
    """Each action permutes the classes, so the forest is explored one cycle at a time.

    Closed cycles lead from each class u back to a bare sensor v: some word z has zu ≡ v. As z
    loses nothing, t ≡ u exactly when zt ≡ v, and those two tests are compatible.
    """

    _caution = 1
    _guard_moves = 0

    def _choose(self, leaves: list[Leaf]) -> Leaf:
        leaf = self._along_run()
        if leaf is None:
            leaf = super()._choose(leaves)
            self._run: list[int] = []
            self._guarded = 1  # the place in the run that was last compared with earlier ones
        if leaf.parent is not None and leaf.action is not None:
            self._run.append(leaf.parent)
            self._guard(leaf.action)
        return leaf

    def _find_equivalent(self, leaf: Leaf) -> int | None:
        forest = self._forest
        taken = set() if leaf.action is None else {row[leaf.action] for row in forest.edges}
        for candidate in dict.fromkeys([*self._run[:1], *range(self.size)]):
            if candidate not in taken and self._equivalent(leaf.test, candidate):
                return candidate
        return None

    def _equivalent(self, test: Test, candidate: int) -> bool:
        forest = self._forest
        way = forest.way(candidate, forest.roots, range(forest.actions))
        assert way is not None  # only the open run lies on no cycle, and its classes are taken
        word, root = way
        pair = forest.tests[root], test.after(word)
        return self._agree(test, partial(self._robot.compare_compatible, *pair))

    def _guard(self, action: int) -> None:
        """Where information is lost, a run falls back into its own middle and never closes."""
        place, before = 2 * self._guarded, self._trace.now
        if place >= len(self._run) - 2 or self._guard_moves > _GUARD_SHARE * before:
            return
        self._guarded = place
        tests = [self._forest.tests[number] for number in self._run]
        for earlier in reversed(range(place // 2, place)):
            pair = tests[earlier], tests[place]
            span = self._span(tests[place])
            experiment = partial(self._robot.compare_by_period, *pair, 2 * place, span)
            if all(self._agree(tests[place], experiment) for _ in range(3)):
                raise _not_a_permutation(
                    f"repeating {self._trace.actions[action]!r} settles into a cycle "
                    "that never leads back, so that action loses information"
                )
        self._guard_moves += self._trace.now - before

    def _refute(self) -> None:
        if self._effort == _MAX_EFFORT:
            raise _not_a_permutation("every model built on that assumption has mispredicted")
        super()._refute()


def _not_a_permutation(evidence: str) -> InputError:
    return InputError(
        f"by the evidence this is not a permutation environment: {evidence}; "
        "use the method 'many' or 'auto'"
    )
