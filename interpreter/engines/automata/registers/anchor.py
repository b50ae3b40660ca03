"""Where queries begin: the reset, or a word that is guessed to synchronise control."""

from collections import Counter
from itertools import permutations

from ..probe import Probe
from ..trace import RESET, Word
from . import tuning
from .alphabet import Alphabet, Letters
from .errors import OutsideError


class Anchor:
    def __init__(self, probe: Probe, alphabet: Alphabet, use_reset: bool) -> None:
        self._probe, self._alphabet, self.is_reset = probe, alphabet, use_reset
        self.times: list[int] = []  # at which the present word has led there
        self.scale = tuning.LEAST_SCALE  # a burst that suits the word
        self._word: Letters = ()
        self._period = 1  # each letter's count is made a multiple of this before the word
        self._counts, self._counted = Counter[int](), 0  # of the actions, up to that time
        self._begin(tuning.LEAST_SCALE)

    def outgrow(self, depth: int) -> None:
        """The word has failed for control of that depth, perhaps since its runs were too short."""
        if self._run <= depth < tuning.LONGEST_RUN:
            self._begin(2 * depth)

    def _begin(self, run: int) -> None:
        """With nothing; a run to a wall; or that, an odd run of another letter, and the first."""
        runs = [(letter,) * run for letter in reversed(range(len(self._alphabet)))]
        corners = [one + other + other[:1] + one for one, other in permutations(runs, 2)]
        self._simple = [(), *runs, *corners[: tuning.MOST_CORNERS]]
        self._run, self.guesses = run, 0

    def guess(self) -> None:
        """Another word; they grow ever longer."""
        alphabet, late = self._alphabet, max(0, self.guesses + 1 - len(self._simple))
        if late > tuning.MOST_ANCHORS:
            raise OutsideError(
                "no moves were found that always lead to one control state. Either data steers "
                "its moves, or it needs a reset"
            )
        if not late:
            self._word = self._simple[self.guesses]
        self.scale = self._run + late // 2
        if late % 3:
            self._word = alphabet.bursts(2 + late, self.scale)[: 5 * (late + 3)]
        elif late:
            self._word = alphabet.scatter(5 * late)
        self._period = 1 if late < 4 else 2 if late < 24 else 12
        self.guesses, self.times = self.guesses + 1, []

    def go(self) -> None:
        self._probe.run([RESET] if self.is_reset else self._way())
        self.times.append(self._probe.trace.now)

    def _way(self) -> Word:
        """No word undoes a switch that a letter flips, but an even count of that letter does."""
        moves, alphabet, padding = self._probe.trace.moves, self._alphabet, []
        if self._period > 1:
            self._counts.update(moves[self._counted :])
            self._counted = len(moves)
            counts = (sum(self._counts[action] for action in each) for each in alphabet.members)
            padding = [n for n, count in enumerate(counts) for _ in range(-count % self._period)]
        return alphabet.plain([*padding, *self._word])
