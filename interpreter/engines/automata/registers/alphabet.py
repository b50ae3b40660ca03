"""Finding the families of actions that write values. Names only say what is worth testing."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from ..probe import Probe
from ..trace import RESET, Trace, Word
from . import tuning

Family = dict[int, int]  # for each action, the number of the value that it writes
Letters = tuple[int, ...]

_TOKENS = re.compile(r"-?\d+(?:\.\d+)?|[A-Z]?[a-z]+|[^\W\d_]+|[^\s_(),]")


class Alphabet:
    """A family is one letter, and so is each other action. The families come first."""

    def __init__(self, actions: int, families: Sequence[Family], rng: random.Random) -> None:
        self._rng = rng
        self.families = families
        self.written = {action: value for family in families for action, value in family.items()}
        self.members = [[*family] for family in families]
        self.members += [[action] for action in range(actions) if action not in self.written]
        self.letter = {action: n for n, members in enumerate(self.members) for action in members}
        self._quiet = range(min(len(families), len(self) - 1), len(self))

    def __len__(self) -> int:
        return len(self.members)

    def writes(self, letter: int) -> bool:
        return 0 <= letter < len(self.families)

    def spelt(self, letters: Sequence[int]) -> Word:
        """With random values."""
        return [self._rng.choice(self.members[n]) for n in letters]

    def read(self, word: Word) -> Letters:
        return tuple(self.letter[action] for action in word)

    def plain(self, letters: Sequence[int]) -> Word:
        """With the first value of each family."""
        return [self.members[letter][0] for letter in letters]

    def bursts(self, count: int, scale: int) -> Letters:
        """Runs of one letter, no two alike in a row: single, or of up to `scale`, or of that."""
        rng, word = self._rng, list[int]()
        for _ in range(count):
            letter = rng.choice([n for n in range(len(self)) if [n] != word[-1:]] or [0])
            word += [letter] * rng.choice((1, rng.randint(1, scale), scale))
        return tuple(word)

    def scatter(self, length: int) -> Letters:
        return tuple(self._rng.choices(range(len(self)), k=length))

    def stroll(self, length: int) -> Letters:
        """With no write if there are other letters, since a write may wipe out a difference."""
        return tuple(self._rng.choices(self._quiet, k=length))

    def ramble(self, length: int) -> Letters:
        """Random letters, with or without repeats, and with or without writes in between."""
        rng, word, letter = self._rng, list[int](), 0
        repeats, marks = rng.choice(tuning.REPEATS), rng.choice(tuning.MARKS)
        while len(word) < length:
            if not word or rng.random() >= repeats:
                letter = rng.randrange(len(self))
            if not self.writes(letter) and rng.random() < marks * (1 - len(word) / length):
                word.append(rng.randrange(len(self.families)))
            word.append(letter)
        return tuple(word)

    def fill_and_drain(self, length: int) -> Letters:
        """A run of writes, and a run of some other letter."""
        write = self._rng.randrange(len(self.families))
        return (write,) * length + self.stroll(1) * length


def candidates(actions: Sequence[str]) -> list[Word]:
    """Sets of actions whose names differ in one part, as `put(1)` and `put(2)`, or `put_a`."""
    groups: defaultdict[tuple[int, tuple[str, ...]], Word] = defaultdict(list)
    for action, name in enumerate(actions):
        parts = _TOKENS.findall(name)
        for place in range(1, len(parts)):
            groups[-place, (*parts[:place], *parts[place + 1 :])].append(action)
    return [groups[key] for key in sorted(groups) if len(groups[key]) > 1]


def seem_to_write(trace: Trace, groups: Sequence[Word]) -> bool:
    """Whether the members of a group have changed some sensor, each to a value of its own."""
    changes: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    recent = slice(-tuning.RECENT, None)
    for move, (after, before) in zip(
        reversed(trace.moves[recent]), pairwise(reversed(trace.readings[recent])), strict=False
    ):
        for sensor, value in after.items():
            if before.get(sensor, value) != value:
                changes[move, sensor].add(value)
    return any(
        all(len(changes[member, sensor]) == 1 for member in group)
        and len({min(changes[member, sensor]) for member in group}) == len(group)
        for group, sensor in product(groups, range(len(trace.sensors)))
    )


def find_families(
    probe: Probe, rng: random.Random, use_reset: bool, groups: Sequence[Word]
) -> Iterator[Family | None]:
    """Tries the groups in turns, and gives what each trial found."""
    actions, taken = len(probe.trace.actions), set[int]()
    for trial in range(tuning.CONTEXTS):
        for group in groups:
            if taken.isdisjoint(group):
                words = Alphabet(actions, [dict.fromkeys(group, 0)], rng)
                before = [RESET] * use_reset + words.spelt(
                    words.scatter(use_reset * (trial % 3 + trial // 6))
                )
                after = words.plain(words.bursts(min(trial, 1 + trial % 3), 2 + trial // 2))
                if trial % 2 and trial > tuning.CONTEXTS // 3:
                    after = words.plain(words.scatter(trial))
                    after += [group[0], *after] * (not use_reset)  # twice undoes any switch
                family = _echo(probe, rng, group, before, after)
                taken.update(family or ())
                yield family


def _echo(
    probe: Probe, rng: random.Random, group: Word, before: Word, after: Word
) -> Family | None:
    """Repeats the moves round members at random, while some reading tells which it was."""
    repeats = math.ceil(tuning.SURE_BITS / math.log2(len(group)))
    first, second, *others = rng.sample(group, len(group))
    order = [first, second, first, *others, *rng.choices(group, k=repeats)]
    places: dict[tuple[int, int], Family] = {
        (step, sensor): {}
        for step in range(len(after) + 1)
        for sensor in range(len(probe.trace.sensors))
    }
    probe.run([*before, first, *after] * (RESET not in before))  # lets control settle
    for member in order:
        outputs = probe.run([*before, member, *after])[len(before) :]
        for (step, sensor), seen in list(places.items()):
            value = probe.trace.outputs[outputs[step]][sensor]
            if seen.setdefault(member, value) != value or len({*seen.values()}) < len(seen):
                del places[step, sensor]
        if not places:
            return None
    return dict(sorted(next(iter(places.values())).items()))
