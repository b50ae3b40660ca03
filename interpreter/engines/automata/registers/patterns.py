"""The question that control is learned by: which write of a suffix does each reading show?"""

import random
from collections.abc import Iterator, Sequence

from ..probe import Probe
from ..trace import Word
from . import tuning
from .alphabet import Alphabet, Letters
from .anchor import Anchor
from .errors import AdriftError, NewDataSensorError, OutsideError

OLD = -1  # a reading that shows no write of the suffix

# By move and sensor: the place of a write or OLD; or, if the sensor never shows one, its reading.
Pattern = tuple[tuple[int, ...], ...]
Query = tuple[Letters, Letters]  # a prefix and a suffix
_Codes = dict[tuple[int, ...], tuple[int, Word]]  # by its values, each write's place and members


class Patterns:
    def __init__(
        self, probe: Probe, alphabet: Alphabet, rng: random.Random, use_reset: bool
    ) -> None:
        self._probe, self.alphabet, self._rng = probe, alphabet, rng
        self.anchor = Anchor(probe, alphabet, use_reset)
        self.is_data = [False] * len(probe.trace.sensors)  # whether it has shown a write
        self.answers: dict[Query, Pattern] = {}
        self._confirmed: set[Query] = set()
        self._spare = 0.0  # digits in a code

    def answer(self, prefix: Sequence[int], word: Sequence[int]) -> Pattern:
        query = tuple(prefix), tuple(word)
        if word and query not in self.answers:
            self.answers[query] = self._ask(*query)
        return self.answers.get(query, ())

    def certain(self, prefix: Sequence[int], word: Sequence[int]) -> Pattern:
        """With no reset, old contents may spell a write's code by chance, but seldom twice."""
        query, first = (tuple(prefix), tuple(word)), self.answer(prefix, word)
        if word and not (self.anchor.is_reset or query in self._confirmed):
            self._confirmed.add(query)
            if (second := self._ask(*query)) != first:
                self._spare = min(self._spare + tuning.SPARE, tuning.MOST_SPARE)
                self.answers[query] = _common(first, second, self._ask(*query))
        return self.answer(prefix, word)

    def require_copying(self, prefix: Letters, word: Word) -> None:
        """Holds a run with these very values against its pattern, and against one with others."""
        alphabet, letters = self.alphabet, self.alphabet.read(word)
        words = word, alphabet.spelt(letters)
        # By step and sensor, while it is in doubt: what it should read, and did in either word.
        doubts = {
            (step, sensor): (self._due(sensor, item, word), set[int](), set[int]())
            for step, row in enumerate(self.answer(prefix, letters))
            for sensor, item in enumerate(row)
        }
        for turn in range(tuning.STEERING_BITS):
            choice = turn if turn < 2 else self._rng.randrange(2)
            readings = self._run(alphabet.plain(prefix), words[choice])
            for (step, sensor), (due, *seen) in list(doubts.items()):
                seen[choice].add(readings[step][sensor])
                steady = len(seen[choice]) == 1 and seen[0] != seen[1]
                if due in seen[0] or (due == OLD and not steady):
                    del doubts[step, sensor]
            if not doubts:
                return
        pattern = self.certain(prefix, letters)
        for (step, sensor), (due, *_) in doubts.items():
            if self._due(sensor, pattern[step][sensor], word) == due:
                raise self._steered(sensor)

    def _due(self, sensor: int, item: int, word: Word) -> int:
        return self.alphabet.written[word[item]] if self.is_data[sensor] and item != OLD else item

    def find_anchor(self) -> Iterator[None]:
        """Guesses until patterns no longer depend on what came before the anchor."""
        self.answers.clear()
        self._confirmed.clear()
        anchor = self.anchor
        while not anchor.is_reset:
            anchor.guess()
            try:
                for _ in range(tuning.ANCHOR_PASSES + anchor.guesses // 4):
                    self._try_anchor(self.alphabet.ramble(2 * anchor.scale), 2 * anchor.scale)
                    yield
                return
            except AdriftError:
                yield

    def _try_anchor(self, suffix: Letters, stir: int) -> None:
        usual = self._ask((), suffix)
        if (stirred := self._ask((), suffix, stir)) != usual:
            _common(usual, stirred, self._ask((), suffix))
            _common(usual, stirred, self._ask((), suffix, stir))

    def _ask(self, prefix: Letters, suffix: Letters, stir: int = 0) -> Pattern:
        """Replays the suffix with other values, so that each of its writes spells a code."""
        probe, alphabet = self._probe, self.alphabet
        (codes, replays), word, runs = self._codes(suffix), alphabet.plain(suffix), []
        for replay in range(replays):
            if stir:
                probe.run(alphabet.plain(alphabet.bursts(2, stir)))
            for place, members in codes.values():
                word[place] = members[replay]
            runs.append(self._run(alphabet.plain(prefix), word))
        return tuple(
            tuple(self._decode(step, *each, codes) for each in enumerate(zip(*seen, strict=True)))
            for step, seen in enumerate(zip(*runs, strict=True))
        )

    def _run(self, before: Word, word: Word) -> list[tuple[int, ...]]:
        """From the anchor. The readings after each move of the word."""
        self.anchor.go()
        outputs = self._probe.run(before + word)[len(before) :]
        return [self._probe.trace.outputs[output] for output in outputs]

    def _codes(self, suffix: Letters) -> tuple[_Codes, int]:
        """And their length.

        Old contents spell a constant code if there is a reset. If not they echo earlier replays,
        so each code begins with a change and ends as it began.
        """
        alphabet, rng, anchor = self.alphabet, self._rng, self.anchor
        places = [place for place, letter in enumerate(suffix) if alphabet.writes(letter)]
        if not places:
            return {}, 1
        base, digits = min(len(alphabet.members[suffix[place]]) for place in places), 0
        while base**digits - base * anchor.is_reset < len(places):
            digits += 1
        digits += int(self._spare)
        codes: _Codes = {}
        while places:
            family = alphabet.members[suffix[places[-1]]]
            members = rng.choices(family, k=digits)
            if not anchor.is_reset:
                members = [*family[:2], *members, family[0]]
            code = tuple(alphabet.written[member] for member in members)
            if len({*code}) > 1 and code not in codes:
                codes[code] = places.pop(), members
        return codes, len(members)

    def _decode(self, step: int, sensor: int, code: tuple[int, ...], codes: _Codes) -> int:
        is_data = self.is_data[sensor]
        if code in codes and (place := codes[code][0]) <= step:
            if is_data:
                return place
            self.is_data[sensor], self.anchor.guesses = True, 0
            raise NewDataSensorError
        if len({*code}) > 1 and self.anchor.is_reset:
            raise self._steered(sensor)
        if len({*code}) > 1 and not is_data:
            raise AdriftError
        return OLD if is_data else code[0]

    def _steered(self, sensor: int) -> OutsideError:
        return OutsideError(
            f"when only the values written were changed, {self._probe.trace.sensors[sensor]} did "
            "not just show the same writes. So data steers its moves, or it computes with data"
        )


def _common(*patterns: Pattern) -> Pattern:
    """A write that truly shows does so every time."""

    def agreed(items: tuple[int, ...]) -> int:
        if len({*items}) == 2 and items.count(OLD) < 2:
            raise AdriftError
        return items[0] if len({*items}) == 1 else OLD

    steps = zip(*patterns, strict=True)
    return tuple(tuple(map(agreed, zip(*rows, strict=True))) for rows in steps)
