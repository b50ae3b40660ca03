"""Whether the labels bear a fit out, by minimum description length (Rissanen, 1978).

At most 2^b concepts can be written in b bits. So one that saves s bits in stating the labels is
found by luck with odds of at most 2^(b - s), however it was searched for (Blumer et al., 1987).
A fit is weighed in this way against guessing, and against each smaller concept that the search met:
a patchwork may be far better than guessing, and its patches still be luck.

Only the `bits_to` functions know what a label is; `weigh` sees nothing but bits.
"""

from collections import Counter
from collections.abc import Iterable
from math import ceil, inf, lgamma, log, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Boards, Ints
from ...core.columns import Column, Maps, grid_of
from . import tuning
from .terms import FALSE, TRUE, Term, pairs_lists
from .vocabulary import Vocabulary


class Description(NamedTuple):
    """The labels, stated in two parts."""

    concept: float  # bits to write a concept down
    labels: float  # bits to give the labels to someone who has it


class Evidence(NamedTuple):
    margin: float  # the odds against luck, in bits
    more_examples: int  # that would settle it, if they bear the fit out as these do
    rival: int | None = None  # which smaller concept comes closest; None if guessing does

    @property
    def luck(self) -> float:
        """The odds as a probability."""
        return float(np.exp2(-np.logaddexp2(0, self.margin)))


class _Contest(NamedTuple):
    spent: float  # on the fit, beyond what its rival takes
    saved: float  # on the labels
    rival: int | None


CERTAIN = Evidence(inf, 0)


def weigh(
    fit: Description,
    guessing: float,
    rivals: Iterable[Description],
    examples: int,
    gain: float,
    most_free: float,
) -> Evidence:
    """The labels take `guessing` bits with no concept. A fit must save `gain` times its own."""
    free = min(tuning.FREE_SHARE * guessing, most_free)
    contests = [_Contest(fit.concept, guessing - fit.labels, None)]
    for number, rival in enumerate(rivals):
        contest = _Contest(fit.concept - rival.concept - free, rival.labels - fit.labels, number)
        if contest.spent > 0 and contest.saved > 0:
            contests.append(contest)
    closest = min(contests, key=lambda each: each.saved - each.spent)
    more = max(
        _more_examples(gain * fit.concept, contests[0].saved, examples),
        *(
            _more_examples(each.spent + tuning.LEAST_MARGIN, each.saved, examples)
            for each in contests
        ),
    )
    return Evidence(closest.saved - closest.spent, more, closest.rival)


def _more_examples(wanted: float, saved: float, examples: int) -> int:
    """The bits saved grow in step with the examples. Less than one bit is taken as one."""
    return 0 if saved >= wanted else max(ceil(examples * (wanted / max(saved, 1) - 1)), 2)


def bits_to_guess(labels: Column) -> float:
    if isinstance(labels, Boards | Maps):
        return bits_to_mend(labels, grid_of(labels).filled().count())
    return label_bits(labels, np.zeros(len(labels)))


def bits_to_mend(labels: Column, slips: Ints) -> float:
    """To give the labels to someone whose concept is wrong on so many cells of each."""
    if isinstance(labels, Boards | Maps):
        cells = grid_of(labels).filled().count()
        symbols = log2(max(len(labels.planes), 2)) if isinstance(labels, Maps) else 1
        bits = np.minimum(slips * (np.log2(cells) + symbols), cells * symbols)
        return float(np.minimum(bits, tuning.GRID_BITS).sum())
    wrong = slips > 0
    if labels.dtype == np.bool_:
        return label_bits(labels, labels ^ wrong)
    mending = bits_to_correct(int(wrong.sum()), len(labels), len(np.unique(labels)))
    return min(mending, bits_to_guess(labels))


def bits_to_correct(wrong: int, examples: int, classes: int) -> float:
    """To say which examples a concept gets wrong, and their labels."""
    wrong = min(wrong, examples - examples // classes)  # to be worse than a guess is no help
    return _shuffles([wrong, examples - wrong]) + wrong * log2(max(classes - 1, 1))


def label_bits(labels: NDArray[Any], predictions: NDArray[Any]) -> float:
    """Of the ways to shuffle the labels among the examples that have one prediction."""
    groups = (labels[predictions == value] for value in np.unique(predictions))
    return sum(_shuffles(np.unique(group, return_counts=True)[1].tolist()) for group in groups)


def _shuffles(counts: list[int]) -> float:
    return (lgamma(sum(counts) + 1) - sum(lgamma(count + 1) for count in counts)) / log(2)


class Code:
    """A prefix code for terms: each part is one choice among all that can give its sort."""

    def __init__(self, vocabulary: Vocabulary, examples: int) -> None:
        self._members, self._inputs = vocabulary.members, {*vocabulary.inputs, FALSE, TRUE}
        self._cut_bits = log2(examples)  # a constant fitted to the labels may part any two
        self._choices = Counter(operator.output for operator in vocabulary.operators)
        self._choices.update(term.sort for term in vocabulary.inputs)

    def bits(self, term: Term) -> float:
        if term.operator is None:
            return log2(self._choices[term.sort]) + (term not in self._inputs) * self._cut_bits
        own = log2(self._choices[term.sort] * len(self._members[term.operator]))
        each = self._cut_bits if term.operator.supervised else tuning.CONSTANT_BITS
        own += each * len(term.fitted or ())
        if pairs_lists(term.operator) and term.arguments[0].split == term.arguments[1].split:
            own -= self.bits(term.arguments[0].split)  # written once, as for a term's size
        return own + sum(map(self.bits, term.arguments))
