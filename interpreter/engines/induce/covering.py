"""Sequential covering on packed bits, for labels that are not truth values.

A unit is an example, or one cell of it. A concept starts from a source, which gives each unit a
value, and each rule overrules it with another source where some tests all hold. Read from its last
rule, that is a decision list (Rivest, 1987). A rule's tests are chosen by FOIL's gain (Quinlan,
1990), and the rules by a beam search.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...core.boards import Ints, Words
from . import tuning
from .predicates import Predicates, least, ones
from .work import Work


class Rule(NamedTuple):
    tests: tuple[int, ...]
    source: int


class Cover(NamedTuple):
    base: int
    rules: tuple[Rule, ...]
    right: Words  # the units that it gets right
    errors: int
    size: int

    @property
    def score(self) -> int:
        return self.size + tuning.ERROR_WEIGHT * self.errors


class _Conditions(NamedTuple):
    """Conjunctions, with the units that each would mend and spoil."""

    tests: Ints  # (conjuncts, conditions)
    sizes: Ints
    mended: Ints
    spoiled: Ints

    def take(self, index: Ints) -> "_Conditions":
        return _Conditions(*(column[..., index] for column in self))

    def gains(self, prior: float) -> np.ndarray:
        precision = self.mended.clip(1) / (self.mended + self.spoiled).clip(1)
        gains: np.ndarray = self.mended * np.log2(precision / prior)
        return gains


class Covering:
    def __init__(
        self, tests: Predicates, sources: Predicates, units: Words, conjuncts: int, work: Work
    ) -> None:
        """The bits of a source are the units on which it is right."""
        self._tests, self._sources, self._units = tests, sources, units
        self._conjuncts, self._work = conjuncts, work

    def covers(self, bases: Predicates, width: int, bound: int, rules: int) -> Iterator[Cover]:
        """Those of each length in turn, up to so many rules."""
        errors = ones(self._units & ~bases.bits)
        scores = bases.sizes + tuning.ERROR_WEIGHT * errors
        chosen = {*least(scores, width).tolist(), int(errors.argmin())}
        chosen |= {int(np.lexsort((errors, bases.sizes))[0])}
        beam = [
            Cover(n, (), bases.bits[:, n, None], int(errors[n]), int(bases.sizes[n]))
            for n in sorted(chosen)
        ]
        for _ in range(rules + 1):
            beam = [cover if cover.errors else self._plainest(cover, bases) for cover in beam]
            yield from beam
            bound = min([bound, *(cover.size for cover in beam if not cover.errors)])
            parents = [cover for cover in beam if cover.errors]
            children = (child for parent in parents for child in self._children(parent, width))
            ranked = sorted((c for c in children if c.size <= bound), key=attrgetter("score"))
            distinct = list({c.right.tobytes(): c for c in reversed(ranked)}.values())
            distinct.sort(key=attrgetter("score"))
            beam = distinct[:width] + [c for c in distinct[width:] if not c.errors]

    def _plainest(self, cover: Cover, bases: Predicates) -> Cover:
        """With the first source that is right wherever each rule has the last word."""
        left, size, rules = self._units, 0, []
        for tests, _ in reversed(cover.rules):
            where = left & np.bitwise_and.reduce(self._tests.bits[:, tests], axis=1, keepdims=True)
            if where.any():
                rules.append(Rule(tests, _first_right(self._sources, where)))
                size += len(tests) + self._tests.sizes[list(tests)].sum()
                size += self._sources.sizes[rules[-1].source]
            left = left & ~where
        base = _first_right(bases, left)
        return cover._replace(
            base=base, rules=tuple(rules[::-1]), size=int(size + bases.sizes[base])
        )

    def _children(self, cover: Cover, width: int) -> Iterator[Cover]:
        for source in self._promising(cover, width):
            gives = self._sources.bits[:, source, None]
            mendable, spoilable = gives & ~cover.right, cover.right & ~gives
            for found in self._conditions(mendable, spoilable, width):
                scores = found.sizes + tuning.ERROR_WEIGHT * (found.spoiled - found.mended)
                best = int(np.argmin(scores - 1e-3 * found.mended))
                if found.mended[best] > found.spoiled[best]:
                    yield self._extended(cover, found.take(np.array([best])), source)

    def _extended(self, cover: Cover, found: _Conditions, source: int) -> Cover:
        tests = found.tests[:, 0]
        where = np.bitwise_and.reduce(self._tests.bits[:, tests], axis=1, keepdims=True)
        return Cover(
            cover.base,
            (*cover.rules, Rule(tuple(tests.tolist()), source)),
            (cover.right & ~where) | (self._sources.bits[:, source, None] & where),
            cover.errors + int(found.spoiled[0] - found.mended[0]),
            cover.size + 1 + int(found.sizes[0] + self._sources.sizes[source]),
        )

    def _promising(self, cover: Cover, width: int) -> list[int]:
        """Of each size, the sources that could mend most, if no smaller one could mend as much."""
        sources, chosen, most = self._sources, [], 0.0
        mendable = ones(sources.bits & ~cover.right)
        merit = mendable - ones(cover.right & ~sources.bits) / (1 + ones(cover.right))
        for size in np.unique(sources.sizes).tolist():
            places = np.flatnonzero((sources.sizes == size) & (mendable > 0))
            places = places[(merit[places] > most) | (size <= 1)]
            chosen += places[least(-merit[places], width)].tolist()
            most = max(most, merit[places].max(initial=0))
        return chosen

    def _conditions(self, mendable: Words, spoilable: Words, width: int) -> Iterator[_Conditions]:
        """Single tests, then pairs, and so on, each grown from the most hopeful of the last."""
        bits, sizes = self._tests.bits, self._tests.sizes
        self._work.tick(len(sizes))
        mended = _shared(bits, mendable)
        useful = np.flatnonzero(mended)
        if not len(useful):
            return
        spoiled = _shared(bits.take(useful, 1), spoilable)
        found = _Conditions(useful[None], sizes[useful], mended[useful], spoiled)
        wanted = int(ones(mendable)[0])
        prior = wanted / (wanted + int(ones(spoilable)[0]))
        most = tuning.PARTNERS_PER_WIDTH * width
        widest = least(found.sizes / 100 - found.mended, most)
        partners = useful[np.union1d(least(-found.gains(prior), most), widest)]
        others = bits.take(partners, 1)
        for length in range(1, self._conjuncts + 1):
            yield found
            complete = (found.mended == wanted) & (found.spoiled == 0)
            if length == 1:  # a large test may be a pair in disguise
                complete &= found.sizes <= sizes.min() + tuning.LARGEST_MASK
            if length == self._conjuncts or complete.any():
                return
            stems = found.take(_hopeful(found, prior, tuning.STEMS * width // length))
            if not len(stems.sizes):
                return
            held = np.bitwise_and.reduce(bits[:, stems.tests], axis=1).T[:, :, None]
            self._work.tick(len(held) * len(partners))
            found = _Conditions(
                np.vstack([stems.tests.repeat(len(partners), 1), np.tile(partners, len(held))]),
                (stems.sizes[:, None] + sizes[partners] + 1).ravel(),
                np.concatenate([_shared(others, stem & mendable) for stem in held]),
                np.concatenate([_shared(others, stem & spoilable) for stem in held]),
            )


def _first_right(sources: Predicates, units: Words) -> int:
    right = np.flatnonzero(_shared(~sources.bits, units) == 0)
    return int(right[sources.sizes[right].argmin()])


def _hopeful(found: _Conditions, prior: float, most: int) -> Ints:
    """Of those that still spoil something: the best by gain, and the tightest of the widest."""
    impure = np.flatnonzero(found.spoiled)
    found = found.take(impure)
    tightness = found.spoiled / (1 + found.spoiled.max(initial=0)) - found.mended
    return impure[np.union1d(least(-found.gains(prior), most), least(tightness, most // 2))]


def _shared(bits: Words, units: Words) -> Ints:
    """How many of the units each test holds of. Words that have none are skipped."""
    used = np.flatnonzero(units)
    return ones(bits[used] & units[used])
