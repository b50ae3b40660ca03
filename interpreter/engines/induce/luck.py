"""The evidence for a search's best fit, and what to tell the user when it is too little."""

from collections.abc import Hashable
from math import log2, prod
from random import Random

import numpy as np

from ...core.boards import Boards, Ints
from ...core.columns import Column, Maps, take
from ...core.examples import Examples
from ...core.operators import BOOL, FLOAT, sort_of
from . import tuning
from .ambiguity import differing_fit
from .description_length import (
    CERTAIN,
    Code,
    Description,
    Evidence,
    bits_to_guess,
    bits_to_mend,
    weigh,
)
from .equivalence import distinct_rows
from .findings import Findings, Trial
from .tables import telling_counter
from .vocabulary import Vocabulary
from .work import Work

_LONGEST_SHOWN = 1000  # odds
_HASTY = (
    "It is unsure: the budget was spent before the smallest concepts had all been tried, "
    "so it may be a patchwork.\nMore time would settle it."
)

Repeats = dict[tuple[Hashable, ...], list[int]]  # the rows that have each set of inputs


def evidence_for(
    findings: Findings, vocabulary: Vocabulary, repeats: Repeats, work: Work, rng: Random
) -> tuple[Evidence, str]:
    """With an account, unless the evidence is enough."""
    examples, fit = findings.examples, findings.best
    if _has_every_case(examples, repeats) and not len(fit.wrong):
        return CERTAIN, ""
    rows = _without_copies(examples, repeats)
    rivals, evidence = findings.rivals, _weighed(findings, vocabulary, rows)
    if counter := telling_counter(examples, fit.term):
        return evidence, (
            f"It is unsure: {counter} counts the rows, and they are sorted by label.\n"
            "If it only numbers them, call it id; if not, shuffle the rows."
        )
    if not evidence.more_examples:
        if findings.hasty or not (twin := differing_fit(findings, vocabulary, work, rng)):
            return evidence, _HASTY if findings.hasty else ""
        more = max(tuning.UNAMBIGUOUS - len(examples), 2)
        return evidence._replace(more_examples=more), (
            f"It is unsure: this fits as well, and differs on inputs like the examples: {twin}\n"
            f"About {more:,} more examples would settle it, or one that tells the two apart."
        )
    lucky = evidence.margin < tuning.LEAST_MARGIN
    if evidence.rival is not None and lucky:
        rival = rivals[evidence.rival]
        reason = f"a concept of size {rival.size} is wrong on only {len(rival.wrong):,}"
        reason += f" of {len(examples):,} examples, so the rest of this one may be luck"
    else:
        different = " different" * (len(rows) < len(examples))
        other = "luck" if lucky else "a concept that is only nearly right"
        reason = f"{len(rows):,}{different} examples"
        if examples.sort == BOOL:
            reason += f", {examples.labels[rows].sum():,} of them positive,"
        reason += f" are too few to tell it from {other}"
    return evidence, (
        f"It is unsure: {reason}.\nThe odds of luck are put at {_odds(evidence.margin)}. "
        f"About {evidence.more_examples:,} more examples would settle it."
    )


def is_borne_out(findings: Findings, vocabulary: Vocabulary, repeats: Repeats) -> bool:
    rows = _without_copies(findings.examples, repeats)
    return not _weighed(findings, vocabulary, rows).more_examples


def _weighed(findings: Findings, vocabulary: Vocabulary, rows: Ints) -> Evidence:
    examples, fit = findings.examples, findings.best
    labels, code = take(examples.labels, rows), Code(vocabulary, len(rows))

    def described(trial: Trial) -> Description:
        slips = np.zeros(len(examples), np.int64)
        slips[trial.wrong] = trial.slips
        return Description(code.bits(trial.term), bits_to_mend(labels, slips[rows]))

    best = described(fit)
    best = best._replace(labels=best.labels + log2(1 + len(fit.wrong)))  # to say how many are wrong
    gain = tuning.LEAST_RETURN
    if examples.sort == BOOL and any(map(_is_grid, examples.inputs.values())):
        gain += tuning.RARE_CASES * max(1 - len(rows) / tuning.MANY_BOARDS, 0)
    climbed = findings.unclimbed is not None and findings.unclimbed is not fit
    free = tuning.FREE_AFTER_CLIMB if climbed else tuning.MOST_FREE
    rivals = map(described, findings.rivals)
    evidence = weigh(best, bits_to_guess(labels), rivals, len(rows), gain, free)
    cuts = sum(part.is_cut and part.arguments[0].sort == FLOAT for part in fit.term.parts())
    lacking = tuning.EXAMPLES_PER_CUT * cuts - len(rows)
    return evidence._replace(more_examples=max(evidence.more_examples, lacking))


def _odds(margin: float) -> str:
    beyond = abs(margin) > log2(_LONGEST_SHOWN)
    odds = f"over {_LONGEST_SHOWN:,}" if beyond else round(2 ** abs(margin))
    return f"{odds} to 1" if margin < 0 else f"1 to {odds}"


def _without_copies(examples: Examples, repeats: Repeats) -> Ints:
    """A copy of an example says nothing new about the examples not yet seen."""
    labels = distinct_rows(examples.labels)
    kept = {(case, labels[row]): row for case, rows in enumerate(repeats.values()) for row in rows}
    return np.array(list(kept.values()))


def _has_every_case(examples: Examples, repeats: Repeats) -> bool:
    """A whole truth table, or every mix of some readings, each met again: nothing is unseen."""
    columns = examples.inputs.values()
    if all(sort_of(column) == BOOL for column in columns):
        return bool(len(repeats) == 2 ** len(columns))
    mixes = prod(len(set(values)) for values in zip(*repeats, strict=True))
    recurring = all(len(rows) > 1 for rows in repeats.values())
    return recurring and len(repeats) == mixes and not any(map(_is_grid, columns))


def _is_grid(column: Column) -> bool:
    boards = column.blank if isinstance(column, Maps) else column
    return isinstance(boards, Boards) and boards.frame.rows * boards.frame.cols > 1
