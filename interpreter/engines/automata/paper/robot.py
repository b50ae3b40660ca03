"""The experiments that give the values of two tests in one state, although nothing is undone."""

from random import Random

from ..probe import Probe
from .forest import Test, Word

Outcome = tuple[int, int]


class Robot:
    def __init__(self, probe: Probe, rng: Random) -> None:
        self.probe = probe
        self.rng = rng

    def random_word(self, longest: int) -> Word:
        actions = range(len(self.probe.trace.actions))
        return tuple(self.rng.choices(actions, k=self.rng.randint(1, longest)))

    def do(self, word: Word) -> None:
        for action in word:
            self.probe.act(action)

    def do_and_look(self, word: Word) -> None:
        """Read every sensor after every move."""
        for action in word:
            self.probe.act(action)
            for sensor in range(len(self.probe.trace.sensors)):
                self.probe.sense(sensor)

    def execute(self, test: Test) -> int:
        self.do(test.word)
        return self.probe.sense(test.sensor)

    def compare_compatible(self, one: Test, other: Test) -> Outcome:
        """Section 2.6: read the shorter test on the way through the longer."""
        short, long = sorted((one, other))
        return self.execute(short), self.execute(Test(long.word[len(short.word) :], long.sensor))

    def compare_by_period(self, one: Test, other: Test, bound: int, span: int) -> Outcome | None:
        """Section 2.5: predict one test by its period, and execute the other in its place.

        Both get a random prefix, since repeating a bare test can wipe out what tells them apart.
        None means that the diversity is above the bound.
        """
        prefix = self.random_word(span)
        predicted = self._predict(one.after(prefix), bound)
        return None if predicted is None else (predicted, self.execute(other.after(prefix)))

    def _predict(self, test: Test, bound: int) -> int | None:
        """Repeat the test until its next result is certain.

        The results are the values that t, at, aat... had at first, where a is the test's word.
        Those fall into at most `bound` classes, so a period that has held `bound` times running
        holds for ever.
        """
        results: list[int] = []
        streaks: list[int] = []  # for the periods 1, 2, 3...
        while len(results) < 2 * bound:
            result = self.execute(test)
            earlier = zip(streaks, reversed(results), strict=True)
            streaks = [streak + 1 if result == then else 0 for streak, then in earlier] + [0]
            results.append(result)
            if bound in streaks:
                return results[-1 - streaks.index(bound)]
        return None
