"""The question that control is learned by: which write of a suffix does each reading show?"""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations

from ..probe import Probe
from ..trace import RESET, Word
from . import tuning
from .alphabet import Alphabet, Letters

OLD = -1  # a reading that shows no write of the suffix

# For each move and sensor: the place of a write or OLD; or, if it never shows one, its reading.
Pattern = tuple[int, ...]
Query = tuple[Letters, Letters]  # a prefix and a suffix


class OutsideError(Exception):
    """The box is no register machine with these families. The message says why, as a clause."""


class AdriftError(Exception):
    """The anchor does not always lead to one control state."""


class NewDataSensorError(Exception):
    """A sensor has shown its first written value, so earlier patterns say too much."""


class Patterns:
    """Each query begins at the anchor: the reset, or a word that synchronises control."""

    def __init__(
        self, probe: Probe, alphabet: Alphabet, rng: random.Random, use_reset: bool
    ) -> None:
        self._probe, self.alphabet, self._rng, self.use_reset = probe, alphabet, rng, use_reset
        self.is_data = [False] * len(probe.trace.sensors)  # whether it has shown a write
        self.answers: dict[Query, Pattern] = {}
        self._confirmed: set[Query] = set()
        self._anchor: Letters = ()
        self._tried = 0  # anchors
        self._period = 1  # each letter's count is made a multiple of this before the anchor
        self._counts, self._counted = Counter[int](), 0  # of the actions, up to that time

    def go_home(self) -> None:
        self._probe.run(self._way_home())

    def of(self, prefix: Letters, suffix: Letters) -> Pattern:
        if (prefix, suffix) not in self.answers:
            self.answers[prefix, suffix] = self._ask(prefix, suffix)
        return self.answers[prefix, suffix]

    def confirmed(self, prefix: Letters, suffix: Letters) -> Pattern:
        """With no reset, old contents may spell a write's code by chance, but seldom twice."""
        key, first = (prefix, suffix), self.of(prefix, suffix)
        if not (self.use_reset or key in self._confirmed):
            self._confirmed.add(key)
            if (second := self._ask(*key)) != first:
                self.answers[key] = self._common(first, second, self._ask(*key))
        return self.answers[key]

    def _common(self, *patterns: Pattern) -> Pattern:
        """A write that truly shows does so every time."""
        columns = list(zip(*patterns, strict=True))
        if any(len({*column}) == 2 and column.count(OLD) < 2 for column in columns):
            raise AdriftError
        return tuple(column[0] if len({*column}) == 1 else OLD for column in columns)

    # The anchor

    def find_anchor(self) -> Iterator[None]:
        """Guesses ever longer words, until patterns no longer depend on what came before one."""
        self.answers.clear()
        self._confirmed.clear()
        while not self.use_reset:
            scale = self._guess_anchor()
            try:
                for trial in range(tuning.ANCHOR_PASSES + self._tried // 4):
                    self._try_anchor(self.suffix(scale, trial), scale)
                    yield
                return
            except AdriftError:
                yield

    def _guess_anchor(self) -> int:
        alphabet, tried = self.alphabet, self._tried
        simple = self._simple_anchors
        if tried > tuning.MOST_ANCHORS + len(simple):
            raise OutsideError(
                "no moves were found that always lead to one control state. Either data steers "
                "its moves, or it needs a reset"
            )
        self._tried += 1
        late = max(0, tried + 1 - len(simple))
        scale = tuning.LEAST_SCALE + late // 2
        if not late:
            self._anchor = simple[tried]
        elif late % 3:
            self._anchor = alphabet.bursts(2 + late, scale)[: 5 * (late + 3)]
        else:
            self._anchor = alphabet.scatter(5 * late)
        self._period = 1 if late < 4 else 2 if late < 24 else 12
        return scale

    @cached_property
    def _simple_anchors(self) -> list[Letters]:
        """Nothing; a run to a wall; or that, an odd run of another letter, and the first again."""
        runs = [(letter,) * tuning.LEAST_SCALE for letter in reversed(range(len(self.alphabet)))]
        corners = [one + other + other[:1] + one for one, other in permutations(runs, 2)]
        return [(), *runs, *corners[: tuning.MOST_CORNERS]]

    def _try_anchor(self, suffix: Letters, scale: int) -> None:
        usual = self._ask((), suffix)
        if (stirred := self._ask((), suffix, 2 * scale)) != usual:
            self._common(usual, stirred, self._ask((), suffix))
            self._common(usual, stirred, self._ask((), suffix, 2 * scale))

    def _way_home(self) -> Word:
        """No word undoes a switch that a letter flips, but an even count of that letter does."""
        if self.use_reset:
            return [RESET]
        moves, alphabet = self._probe.trace.moves, self.alphabet
        self._counts.update(moves[self._counted :])
        self._counted = len(moves)
        counts = (sum(self._counts[action] for action in each) for each in alphabet.members)
        padding = [n for n, count in enumerate(counts) for _ in range(-count % self._period)]
        return alphabet.plain([*padding, *self._anchor])

    def suffix(self, scale: int, kind: int) -> Letters:
        """A random one, of each kind in turn."""
        alphabet = self.alphabet
        if kind % 4:
            scale = min(scale, tuning.LEAST_SCALE + int(self._rng.random() ** 3 * scale))
        match kind % 4:
            case 0:
                mark = self._rng.randrange(len(alphabet.families))
                other = self._rng.randrange(len(alphabet.families), len(alphabet) + 1)
                return (mark,) * scale + (min(other, len(alphabet) - 1),) * scale
            case 1:
                return alphabet.marked(alphabet.bursts(2, scale))
            case 2:
                return alphabet.marked(alphabet.scatter(1)) + alphabet.bursts(3, scale)
        return alphabet.marked(alphabet.scatter(scale // 2)) + alphabet.scatter(scale)

    # One query

    def _ask(self, prefix: Letters, suffix: Letters, stir: int = 0) -> Pattern:
        """Replays the suffix with other values, so that each of its writes spells a code."""
        probe, alphabet = self._probe, self.alphabet
        codes, replays = self._codes(suffix)
        runs = []
        for replay in range(replays):
            if stir:
                probe.run(alphabet.plain(alphabet.bursts(2, stir)))
            word = alphabet.plain(suffix)
            for place, members in codes.values():
                word[place] = members[replay]
            outputs = probe.run(self._way_home() + alphabet.plain(prefix) + word)[-len(word) :]
            runs.append([value for output in outputs for value in probe.trace.outputs[output]])
        return self._decode(list(zip(*runs, strict=True)), codes)

    def _codes(self, suffix: Letters) -> tuple[dict[Pattern, tuple[int, Word]], int]:
        """By the values that it spells, each write's place and members; and the codes' length.

        Old contents spell a constant code if there is a reset. If not they echo earlier replays,
        so each code begins with a change and ends as it began.
        """
        alphabet, rng = self.alphabet, self._rng
        places = [place for place, letter in enumerate(suffix) if alphabet.writes(letter)]
        if not places:
            return {}, 1
        base, digits = min(len(alphabet.members[suffix[place]]) for place in places), 0
        while base**digits - base * self.use_reset < len(places):
            digits += 1
        digits += tuning.SPARE_DIGITS * (self._tried > 1 + len(alphabet))
        codes: dict[Pattern, tuple[int, Word]] = {}
        while places:
            family = alphabet.members[suffix[places[-1]]]
            members = rng.choices(family, k=digits)
            if not self.use_reset:
                members = [*family[:2], *members, family[0]]
            code = tuple(alphabet.written[member] for member in members)
            if len({*code}) > 1 and code not in codes:
                codes[code] = places.pop(), members
        return codes, len(members)

    def _decode(self, readings: list[Pattern], codes: dict[Pattern, tuple[int, Word]]) -> Pattern:
        sensors, pattern, strays = self._probe.trace.sensors, [], []
        for index, code in enumerate(readings):
            step, sensor = divmod(index, len(sensors))
            is_data = self.is_data[sensor]
            if code in codes and (place := codes[code][0]) <= step:
                if not is_data:
                    self.is_data[sensor] = True
                    self._tried = 0
                    raise NewDataSensorError
                pattern.append(place)
                continue
            if len({*code}) > 1 and (self.use_reset or not is_data):
                strays.append(sensors[sensor])
            pattern.append(OLD if is_data else code[0])
        if strays and self.use_reset:
            raise OutsideError(
                f"when only the values written were changed, {strays[0]} changed too, yet showed "
                "none of them. So data steers its moves, or it computes with data"
            )
        if strays:
            raise AdriftError
        return tuple(pattern)
