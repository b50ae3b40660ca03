"""Boolean combinations of tests, found on packed bits and spelled with the table's connectives."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from ...core.boards import Ints, Words
from . import tuning
from .predicates import Predicates, Target, least, ones
from .probes import Truths, X, Y
from .terms import Term
from .work import Work

_NEVER = 2**40  # the cost of an unsound rule


class Guess(NamedTuple):
    errors: int
    size: int  # at least
    term: Callable[[], Term | None]


class Rule(NamedTuple):
    """If the test gives this verdict, the label is that."""

    test: int
    verdict: int
    label: int


class Gates:
    """Spells Boolean functions with whatever connectives the table has."""

    def __init__(self, gates: dict[Truths, Term]) -> None:
        self._gates = gates

    def apply(self, function: Callable[[int, int], int], x: Term, y: Term) -> Term | None:
        gate = self._gates.get(tuple(bool(function(*pair)) for pair in product((0, 1), repeat=2)))
        return gate and gate.replace({X: x, Y: y})

    @property
    def joins(self) -> bool:
        """Whether the table can say "and"."""
        return (False, False, False, True) in self._gates

    def signed(self, term: Term, negated: int) -> Term | None:
        return self.apply(lambda x, _: x ^ negated, term, term)

    def decision_list(
        self, tests: Predicates, rules: Sequence[Rule], last: int, negated: int
    ) -> Term | None:
        """Each rule in turn, and failing all, the last test."""
        rest = {negated: tests.term(last)}  # by whether it must still be negated
        for rule in reversed(rules):
            test = tests.term(rule.test)
            spelled = {flip: self._ruled(test, rule, rest, flip) for flip in (0, 1)}
            rest = {flip: term for flip, term in spelled.items() if term}
        return _smallest([self.signed(term, flip) for flip, term in rest.items()])

    def _ruled(self, test: Term, rule: Rule, rest: dict[int, Term], flip: int) -> Term | None:
        def joined(negated: int) -> Term | None:
            return self.apply(
                lambda x, y: flip ^ (rule.label if x == rule.verdict else y ^ negated),
                test,
                rest[negated],
            )

        return _smallest([joined(negated) for negated in rest])

    def pairs(self, tests: Predicates, most: int, everyone: Words) -> Iterator[Predicates]:
        """The smallest pairs of tests under each connective. `tests` come smallest first."""
        left, right = _smallest_pairs(tests.sizes, most)
        x, y = tests.bits.take(left, 1), tests.bits.take(right, 1)
        corners = [~x & ~y & everyone, ~x & y, x & ~y, x & y]
        for truths, gate in self._gates.items():
            opposite = self._gates.get(tuple(not truth for truth in truths), gate)
            if {X, Y} <= set(gate.parts()) and gate.size <= opposite.size:
                bits = np.bitwise_or.reduce([c for c, t in zip(corners, truths, strict=True) if t])
                sizes = tests.sizes[left] + tests.sizes[right] + gate.size
                yield Predicates.of(bits, sizes, partial(_gated, gate, tests), left, right)


def _gated(gate: Term, tests: Predicates, left: int, right: int) -> Term:
    return gate.replace({X: tests.term(left), Y: tests.term(right)})


def _smallest(terms: Sequence[Term | None]) -> Term | None:
    return min(filter(None, terms), key=lambda term: term.size, default=None)


def _smallest_pairs(sizes: Ints, most: int) -> tuple[Ints, Ints]:
    counts = np.bincount(sizes)
    total = np.searchsorted(np.cumsum(np.convolve(counts, counts)), 2 * most, "right") - 1
    partners = np.minimum(np.searchsorted(sizes, total - sizes, "right"), np.arange(len(sizes)))
    right = np.arange(len(sizes)).repeat(partners)
    return np.arange(len(right)) - (np.cumsum(partners) - partners).repeat(partners), right


class _Branch(NamedTuple):
    cost: int  # its size and errors, and the examples that it leaves open
    size: int
    rules: tuple[Rule, ...]
    rest: Target


def _best_rules(tests: Predicates, target: Target, most: int) -> Iterator[tuple[int, Rule]]:
    """For each label, the rules that settle most examples for their size and errors."""
    right, wrong = target.rules(tests.bits)
    costs = tests.sizes + 1 + tuning.ERROR_WEIGHT * wrong - right
    costs = np.where((wrong <= target.spare) & (right > wrong), costs, _NEVER)
    for label in (0, 1):
        flat = costs[:, label].ravel()
        usable = np.flatnonzero(flat < _NEVER)
        for index in usable[least(flat[usable], most)].tolist():
            verdict, test = divmod(index, len(tests.sizes))
            yield int(flat[index]), Rule(test, verdict, label)


def decision_lists(
    tests: Predicates,
    target: Target,
    gates: Gates,
    width: int,
    bound: Callable[[], int],
    work: Work,
) -> Iterator[Guess]:
    """A beam search over lists of rules, which covers `a and b`, `a or (b and c)` and so on."""
    beam = [_Branch(0, 0, (), target)]
    for depth in range(tuning.MAX_RULES):
        children: dict[bytes, _Branch] = {}
        for branch in beam:
            some = tests.up_to(bound() - branch.size)
            work.tick(len(some.sizes))
            if len(some.sizes):
                yield from _endings(some, branch, target, partial(gates.decision_list, tests))
                for child in _children(some, branch, width):
                    key = child.rest.yes.tobytes() + child.rest.no.tobytes()
                    children[key] = min(children.get(key, child), child, key=lambda b: b.cost)
        beam = sorted(children.values(), key=lambda b: b.cost)[: max(2 * width >> depth, 1)]


def _children(tests: Predicates, branch: _Branch, width: int) -> Iterator[_Branch]:
    for cost, rule in _best_rules(tests, branch.rest, width):
        rest = branch.rest.after(tests.bits[:, rule.test, None], rule.verdict, rule.label)
        if rest.yes.any() and rest.no.any():
            size = branch.size + int(tests.sizes[rule.test]) + 1
            yield _Branch(branch.cost + cost, size, (*branch.rules, rule), rest)


def _endings(
    tests: Predicates, branch: _Branch, target: Target, spell: Callable[..., Term | None]
) -> Iterator[Guess]:
    errors = branch.rest.errors(tests.bits)
    scores = tests.sizes + tuning.ERROR_WEIGHT * errors
    fitting = np.where(errors <= branch.rest.spare, scores, _NEVER)
    for index in {int(scores.argmin()), int(fitting.argmin())}:
        negated, last = divmod(index, len(tests.sizes))
        yield Guess(
            int(errors[negated, last]) + target.spare - branch.rest.spare,
            branch.size + int(tests.sizes[last]),
            partial(spell, branch.rules, last, negated),
        )


def equivalences(tests: Predicates, target: Target, gates: Gates, rng: Random) -> Iterator[Guess]:
    """Pairs whose agreement, or disagreement, is the label: one look-up for each test."""
    for seen in _lookup_masks(target, rng):
        lookup = Lookup(tests.bits & seen)
        for negated, labels in enumerate((target.yes, target.no)):
            left, right = lookup.find((tests.bits ^ labels) & seen)
            errors = target.errors(tests.bits[:, left] ^ tests.bits[:, right])[negated]
            sizes = tests.sizes[left] + tests.sizes[right] + 1
            for pair in least(sizes + tuning.ERROR_WEIGHT * errors, tuning.PROPOSALS).tolist():
                x, y = tests.term(left[pair]), tests.term(right[pair])
                function = operator.eq if negated else operator.ne
                yield Guess(
                    int(errors[pair]), int(sizes[pair]), partial(gates.apply, function, x, y)
                )


def _lookup_masks(target: Target, rng: Random) -> Iterator[Words]:
    """All examples; or, if some may be wrong, random quarters in the hope that one is clean."""
    everyone = target.yes | target.no
    yield everyone
    for _ in range(tuning.NOISY_LOOKUPS if target.spare else 0):
        mask = everyone
        while target.spare * ones(mask)[0] > 1.5 * target.height:
            mask = mask & np.frombuffer(rng.randbytes(mask.nbytes), np.uint64)[:, None]
        yield mask


class Lookup:
    """Finds patterns of verdicts by a hash. Its callers check the bits of what it finds."""

    def __init__(self, known: Words) -> None:
        self._keys, self._places = np.unique(_hashes(known), return_index=True)
        self._shift = np.uint64(60 - len(self._keys).bit_length())
        self._filter = np.zeros(1 << (64 - int(self._shift)), np.bool_)
        self._filter[self._slots(self._keys)] = True

    def find(self, wanted: Words) -> tuple[Ints, Ints]:
        """The first place among the known of each wanted pattern that is there, and its own."""
        keys = _hashes(wanted)
        likely = np.flatnonzero(self._filter[self._slots(keys)])
        nearest = np.searchsorted(self._keys, keys[likely]).clip(max=len(self._keys) - 1)
        found = self._keys[nearest] == keys[likely]
        return self._places[nearest[found]], likely[found]

    def _slots(self, keys: Words) -> Ints:
        return (keys >> self._shift).view(np.int64)


def _hashes(bits: Words) -> Words:
    keys = np.zeros(bits.shape[1], np.uint64)
    for word in bits:
        keys = (keys ^ (keys >> np.uint64(29)) ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return keys
