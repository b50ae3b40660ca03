"""Tests as packed bits, one for each example, and a pool of those that differ."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Ints, Words, pack_rows
from .terms import Term


class Tests(NamedTuple):
    """Boolean terms with their verdicts. A term is spelled out only when it is asked for."""

    bits: Words  # (words, tests)
    sizes: Ints
    term: Callable[[int], Term]

    def take(self, index: Ints) -> "Tests":
        term = self.term
        return Tests(self.bits.take(index, 1), self.sizes[index], lambda i: term(int(index[i])))

    def keys(self) -> list[bytes]:
        rows = np.ascontiguousarray(self.bits.T)
        return list(rows.view(f"V{8 * len(self.bits)}").ravel().tolist())


def gathered(batches: Sequence[Tests]) -> Tests:
    starts = np.cumsum([0, *(len(batch.sizes) for batch in batches)]).tolist()
    spellers = [batch.term for batch in batches]

    def term(index: int) -> Term:
        batch = bisect_right(starts, index) - 1
        return spellers[batch](index - starts[batch])

    bits = np.concatenate([batch.bits for batch in batches], axis=1)
    return Tests(bits, np.concatenate([batch.sizes for batch in batches]), term)


def packed(verdicts: Bools) -> Words:
    """One test's verdicts, in the shape that combines with the bits of many."""
    return pack_rows(verdicts[None]).T


def unpacked(bits: Words, height: int) -> Bools:
    """A row of verdicts for each test."""
    octets = np.ascontiguousarray(bits.T, "<u8").view(np.uint8)
    return np.unpackbits(octets, axis=1, count=height, bitorder="little").view(np.bool_)


def ones(bits: Words) -> Ints:
    counts: Ints = np.bitwise_count(bits).sum(axis=0, dtype=np.int64)
    return counts


def least(scores: Ints, most: int) -> Ints:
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

    def after(self, bits: Words, verdict: int, label: int) -> "Target":
        """What is left once the rule of one test has had its say."""
        rest = ~bits if verdict else bits
        wrong = int(ones(~rest & (self.no if label else self.yes))[0])
        return Target(self.yes & rest, self.no & rest, self.spare - wrong)


class Pool:
    """The smallest test seen for each pattern of verdicts."""

    def __init__(self) -> None:
        self._sizes: dict[bytes, int] = {}
        self._batches: list[Tests] = []
        self._whole: Tests | None = None

    def __len__(self) -> int:
        return len(self._sizes)

    def add(self, tests: Tests) -> None:
        tests = tests.take(np.argsort(tests.sizes, kind="stable"))
        known, fresh = self._sizes, []
        for index, (key, size) in enumerate(zip(tests.keys(), tests.sizes.tolist(), strict=True)):
            if known.get(key, size + 1) > size:
                known[key] = size
                fresh.append(index)
        if fresh:
            self._batches.append(tests.take(np.array(fresh)))
            self._whole = None

    @property
    def tests(self) -> Tests:
        """Smallest first."""
        if self._whole is None:
            whole = gathered(self._batches)
            self._whole = whole.take(np.argsort(whole.sizes, kind="stable"))
        return self._whole
