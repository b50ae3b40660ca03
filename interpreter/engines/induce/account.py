"""Checks of the examples before a search, and the account of one that found nothing."""

from collections import Counter
from collections.abc import Sequence

from ...core.errors import InputError
from ...core.examples import Examples
from ...core.operators import BOOL, GRIDS
from ...core.stops import Stop
from . import tuning
from .concept import FITTING, Cause
from .equivalence import distinct_rows
from .findings import Findings
from .luck import Repeats
from .work import Work

_LISTED = 10


def repeats_of(examples: Examples) -> Repeats:
    repeats: Repeats = {}
    for row, key in enumerate(zip(*map(distinct_rows, examples.inputs.values()), strict=True)):
        repeats.setdefault(key, []).append(row)
    return repeats


def check_labels(examples: Examples, repeats: Repeats, spare: int, lenient: bool) -> bool:
    """Whether no concept could fit, which only `lenient` allows. Refuses labels that any would."""
    if examples.sort not in GRIDS:
        _require_variety(examples, spare)
    labels = distinct_rows(examples.labels)
    copies = [rows for rows in repeats.values() if len(rows) > 1]
    clashes = [rows for rows in copies if len({labels[row] for row in rows}) > 1]
    forced = sum(len(rows) - max(Counter(labels[r] for r in rows).values()) for rows in clashes)
    if forced > spare and not lenient:
        first = clashes[0][0] + 1
        second = next(row + 1 for row in clashes[0] if labels[row] != labels[first - 1])
        raise InputError(
            f"examples {first} and {second} are the same but have different labels; "
            f"mend the labels, or allow {forced} of {len(labels)} wrong with a tolerance"
        )
    return forced > spare


def _require_variety(examples: Examples, spare: int) -> None:
    (usual, most), *others = Counter(examples.labels.tolist()).most_common()
    truths = {True: "positive", False: "negative"} if examples.sort == BOOL else {}
    if not others:
        raise InputError(
            f"all {most} examples are {truths.get(usual, repr(usual))}; a concept needs examples "
            f"of {'both kinds' if truths else 'other labels too'}"
        )
    if (count := len(examples) - most) <= spare:
        rest = f"{truths[not usual]} examples" if truths else f"examples that are not {usual!r}"
        raise InputError(
            f"the tolerance allows {spare} wrong, so a concept could ignore all {count} "
            f"{rest}; lower it, or add such examples"
        )


def account_of(stop: Stop, findings: Findings, work: Work) -> tuple[Cause | None, str]:
    """The likely cause of a failure, and what to tell the user."""
    wrong, total = findings.best.wrong.tolist(), len(findings.examples)
    errors = f"{len(wrong):,} of {total:,} examples: {_numbered(wrong)}"
    if stop in FITTING:
        return None, f"It disagrees with {errors}." if wrong else ""
    if stop == "approximate":
        return "examples", (
            f"It is approximate: it disagrees with {errors}.\nNo closer concept that was found "
            "pays for its length. To insist on one, give a tolerance, such as 0."
        )
    if stop == "exhausted":
        limit = "" if findings.max_depth is None else f" of depth up to {findings.max_depth}"
        reach = f"Every concept{limit} that these operators can express was tried."
    else:
        reach = f"{work.candidates:,} candidates were tried"
        reach += f", of up to {work.size} operators" * bool(work.size)
        reach += f", among them every concept {findings.covered}." if findings.covered else "."
    cause, advice = _advice(stop, findings, work)
    return cause, f"The best concept so far is wrong on {errors}.\n{reach}\n{advice}"


def _advice(stop: Stop, findings: Findings, work: Work) -> tuple[Cause, str]:
    wrong, rarer = len(findings.best.wrong), findings.rarer
    if 0 < wrong <= tuning.FEW_ERRORS * rarer:
        share = -(-1000 * wrong // len(findings.examples)) / 1000
        return "examples", (
            "Likely cause: the examples. So few disagree that their labels may be wrong; "
            f"check them, or allow them with a tolerance of {share:g}."
        )
    if stop == "exhausted" and findings.max_depth is not None:
        return "budget", "Likely cause: the depth limit. Raise it, or else add operators."
    wide = work.candidates > tuning.WIDE_SEARCH and work.size > tuning.ALWAYS_TRIED
    if stop == "exhausted" or (wide and wrong > tuning.MANY_ERRORS * rarer):
        return "operators", (
            "Likely cause: the operators. Nothing comes near, so add one for what the labels "
            "depend on."
        )
    return "budget", "Likely cause: the budget. Allow more time or memory, or use fewer operators."


def _numbered(rows: Sequence[int]) -> str:
    listed = ", ".join(str(row + 1) for row in rows[:_LISTED])
    return f"number{'s' * (len(rows) > 1)} {listed}{', ...' * (len(rows) > _LISTED)}"
