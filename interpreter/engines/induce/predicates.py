"""Tests as packed bits, one for each example, and a pool of those that differ."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Bools, Ints, Words, pack_rows
from .terms import Term

Speller = Callable[[int, int], Term]


class Predicates(NamedTuple):
    """Boolean terms with their verdicts. A term is spelled out only when it is asked for."""

    bits: Words  # (words, tests)
    sizes: Ints
    recipes: Ints  # (3, tests): which speller, and the two numbers to give it
    spellers: Sequence[Speller]

    @classmethod
    def of(cls, bits: Words, sizes: Ints, speller: Speller, *numbers: Ints) -> "Predicates":
        recipes = np.stack([np.zeros_like(sizes), numbers[0], numbers[-1]])
        return cls(bits, sizes, recipes, [speller])

    @classmethod
    def listed(cls, terms: Sequence[Term], bits: Words) -> "Predicates":
        sizes = np.array([term.size for term in terms], np.int64)
        return cls.of(bits, sizes, lambda index, _: terms[index], np.arange(len(terms)))

    def term(self, index: int) -> Term:
        speller, first, second = self.recipes[:, index].tolist()
        return self.spellers[int(speller)](first, second)

    def take(self, index: Ints) -> "Predicates":
        bits, recipes = self.bits.take(index, 1), self.recipes.take(index, 1)
        return Predicates(bits, self.sizes[index], recipes, self.spellers)

    def by_size(self) -> "Predicates":
        return self.take(np.argsort(self.sizes, kind="stable"))

    def up_to(self, size: int) -> "Predicates":
        """Of tests that come smallest first."""
        end = np.searchsorted(self.sizes, size, "right")
        return Predicates(
            self.bits[:, :end], self.sizes[:end], self.recipes[:, :end], self.spellers
        )

    def on_rows(self, rows: Ints, height: int) -> "Predicates":
        """With their verdicts on some of the `height` examples."""
        return self._replace(bits=narrowed(self.bits, rows, height))

    def keys(self) -> list[bytes]:
        rows = np.ascontiguousarray(self.bits.T)
        return list(rows.view(f"V{8 * len(self.bits)}").ravel().tolist())


def gathered(batches: Sequence[Predicates]) -> Predicates:
    spellers: list[Speller] = []
    recipes = []
    for batch in batches:
        recipes.append(batch.recipes + np.array([[len(spellers)], [0], [0]]))
        spellers += batch.spellers
    bits = np.concatenate([batch.bits for batch in batches], axis=1)
    sizes = np.concatenate([batch.sizes for batch in batches])
    return Predicates(bits, sizes, np.concatenate(recipes, axis=1), spellers)


def packed(verdicts: Bools) -> Words:
    """One test's verdicts, in the shape that combines with the bits of many."""
    return pack_rows(verdicts[None]).T


def unpacked(bits: Words, height: int) -> Bools:
    """A row of verdicts for each test."""
    octets = np.ascontiguousarray(bits.T, "<u8").view(np.uint8)
    return np.unpackbits(octets, axis=1, count=height, bitorder="little").view(np.bool_)


def narrowed(bits: Words, rows: Ints, height: int) -> Words:
    return pack_rows(unpacked(bits, height)[:, rows]).T


def ones(bits: Words) -> Ints:
    narrow = np.uint16 if len(bits) < 1024 else np.int64  # summing is then much quicker
    counts: Ints = np.add.reduce(np.bitwise_count(bits), 0, narrow).astype(np.int64)
    return counts


def least(scores: NDArray[Any], most: int) -> Ints:
    """Where the lowest scores are, in order; of equal scores, the first."""
    if len(scores) <= 4 * most:
        return np.argsort(scores, kind="stable")[:most]
    low = np.flatnonzero(scores <= np.partition(scores, most)[most])
    return low[np.argsort(scores[low], kind="stable")[:most]]


class Target(NamedTuple):
    """The examples still to be explained, and how many of them may be got wrong."""

    yes: Words
    no: Words
    spare: int

    @classmethod
    def of(cls, labels: Bools, spare: int) -> "Target":
        return cls(packed(labels), packed(~labels), spare)

    @property
    def height(self) -> int:
        return int(ones(self.yes | self.no)[0])

    def errors(self, bits: Words) -> Ints:
        """Of each test, in row 0, and of its negation, in row 1."""
        wrong = ones((bits ^ self.yes) & (self.yes | self.no))
        return np.stack([wrong, self.height - wrong])

    def rules(self, bits: Words) -> tuple[Ints, Ints]:
        """How many examples "if the test is v, the label is c" gets right and wrong, at [v, c]."""
        right = np.empty((2, 2, bits.shape[1]), np.int64)
        for label, examples in enumerate((self.no, self.yes)):
            right[1, label] = ones(bits & examples)
            right[0, label] = ones(examples) - right[1, label]
        return right, right[:, ::-1]

    def label_bits(self, bits: Words) -> NDArray[np.float64]:
        """That the labels take, for someone who knows each test's verdicts: their entropy."""
        counts = self.rules(bits)[0]
        shares = counts.clip(1) / counts.sum(axis=1, keepdims=True).clip(1)
        return np.asarray(-(counts * np.log2(shares)).sum(axis=(0, 1)))

    def after(self, bits: Words, verdict: int, label: int) -> "Target":
        """What is left once the rule of one test has had its say."""
        rest = ~bits if verdict else bits
        wrong = int(ones(~rest & (self.no if label else self.yes))[0])
        return Target(self.yes & rest, self.no & rest, self.spare - wrong)


class Pool:
    """The smallest test seen for each pattern of verdicts."""

    def __init__(self) -> None:
        self._sizes: dict[bytes, int] = {}
        self._batches: list[Predicates] = []
        self._waiting: list[Predicates] = []  # sifted only if they are needed

    def __bool__(self) -> bool:
        return bool(self._batches or self._waiting)

    def add(self, tests: Predicates) -> None:
        if len(tests.sizes):
            self._waiting.append(tests)

    def _sift(self, tests: Predicates) -> None:
        tests = tests.by_size()
        known, fresh = self._sizes, []
        for index, (key, size) in enumerate(zip(tests.keys(), tests.sizes.tolist(), strict=True)):
            if known.get(key, size + 1) > size:
                known[key] = size
                fresh.append(index)
        if fresh:
            self._batches.append(tests.take(np.array(fresh)))

    @property
    def tests(self) -> Predicates:
        """Smallest first."""
        if self._waiting:
            self._sift(gathered(self._waiting))
            self._waiting = []
        if len(self._batches) > 1:
            self._batches = [gathered(self._batches).by_size()]
        return self._batches[0]
