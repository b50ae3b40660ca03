"""The engine's one entry point."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from math import floor
from numbers import Integral, Real
from random import Random
from typing import Any

import numpy as np

from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, silent
from ...core.errors import InputError
from ...core.examples import Examples
from ...core.operators import BOOL, OperatorTable
from ...core.stops import Limit, Stop
from . import tuning
from .account import account_of, check_labels, repeats_of
from .breadth_first import BreadthFirst
from .cegis import Cegis
from .concept import Concept
from .exhaustive import ExhaustiveSearch
from .fields import as_declared
from .findings import Findings
from .luck import Repeats, evidence_for, is_borne_out
from .rules import RuleSearch
from .tables import has_measurements, is_large_table, without_identifiers
from .vocabulary import Vocabulary
from .work import LEAST_MEGABYTES, Work

METHODS = ("default", "paper")
_PROOF_SHARE = 0.7  # of the memory budget
_SYNONYMS = 5  # kept when none are asked for
_HELD_BACK, _LEAST_HELD_BACK = 5, 20  # one example in so many; fewer would say little
_TRIAL_SHARE = 1 / 3  # of the time
_LIKE = 0.75  # of the accuracy in training: a trial cut off below that says nothing of the concept


def induce(
    examples: Examples,
    table: OperatorTable,
    *,
    budget: Budget,
    rng: Random,
    progress: Progress = silent,
    tolerance: float | None = None,
    method: str = "default",
    max_depth: int | None = None,
    prove: bool = False,
    synonyms: int = 0,
) -> Concept:
    """Find a small expression over the table's operators that gives the examples' labels.

    `tolerance` is the share of labels that it may disagree with. With none, a large table that
    bears out no exact concept gets an approximate one. With `prove`, the search goes on until no
    smaller concept can fit, and with `synonyms`, until it has that many more that do.
    """
    _check_options(budget, tolerance or 0, method, max_depth, synonyms)
    work = Work(budget, progress)
    examples, left_out = without_identifiers(examples)
    examples = replace(examples, inputs=as_declared(examples.inputs, table))
    spare = floor((tolerance or 0) * len(examples) + 1e-9)
    lenient = tolerance is None and is_large_table(examples)
    repeats = repeats_of(examples)
    clashing = check_labels(examples, repeats, spare, lenient)
    vocabulary = Vocabulary(table, examples.inputs, examples.labels)
    findings = Findings(examples, vocabulary, spare, max_depth, synonyms, work.memory)
    findings.rough = lenient and (clashing or has_measurements(examples))
    stop, limit = _search(method, prove, vocabulary, findings, repeats, work, rng)
    evidence, doubts = None, ""
    if findings.fits and stop != "interrupted":
        evidence, doubts = evidence_for(findings, vocabulary, repeats, work, rng)
        stop = "unsure" if doubts else "solved"
    near = len(findings.best.wrong) <= tuning.MANY_ERRORS * findings.rarer
    inexact = stop == "unsure" or (stop == "budget" and (findings.rough or near))
    if lenient and inexact and findings.approximates:
        stop, evidence, doubts, findings.fits = "approximate", None, "", []
    cause, account = account_of(stop, findings, work)
    return Concept(
        term=findings.best.term,
        stop=stop,
        library=table.name,
        smallest=findings.smallest,
        disagreements=tuple(findings.best.wrong.tolist()),
        alternatives=tuple(fit.term for fit in findings.fits[1 : 1 + (synonyms or _SYNONYMS)]),
        warnings=left_out + vocabulary.warnings,
        account="\n".join(filter(None, [doubts, account])),
        cause=cause,
        candidates=work.candidates,
        luck=evidence.luck if evidence else None,
        more_examples=evidence.more_examples if evidence else 0,
        limit=None if stop == "solved" else limit,
        rows=examples.rows,
    )


def _search(
    method: str,
    prove: bool,
    vocabulary: Vocabulary,
    findings: Findings,
    repeats: Repeats,
    work: Work,
    rng: Random,
) -> tuple[Stop, Limit | None]:
    """How it ended, if nothing fits."""
    try:
        if method == "paper":
            BreadthFirst(vocabulary, findings, work).run()
        elif vocabulary.goal == BOOL:
            Cegis(vocabulary, findings, work, rng).run()
        else:
            convinced = partial(is_borne_out, findings, vocabulary, repeats)
            RuleSearch(vocabulary, findings, work, rng, convinced).run()
        if prove and findings.fits and not findings.proved:
            ExhaustiveSearch(vocabulary, findings, work, _PROOF_SHARE).prove()
    except BudgetSpentError as spent:
        return "budget", spent.limit
    except KeyboardInterrupt:
        return "interrupted", None
    return "budget" if findings.rough else "exhausted", None  # a rough search may end early


def induce_holding_back(
    examples: Examples, table: OperatorTable, *, budget: Budget, rng: Random, **options: Any
) -> Concept:
    """With the accuracy of a first, shorter search, on examples that it never saw."""
    held = np.array(Random(0).sample(range(len(examples)), len(examples) // _HELD_BACK))
    if len(held) < _LEAST_HELD_BACK:
        return induce(examples, table, budget=budget, rng=rng, **options)
    job, trial = Allowance(budget), None
    rest = examples.take(np.setdiff1d(np.arange(len(examples)), held))
    with suppress(InputError):  # the rest may lack a label; other faults are met again below
        quick: dict[str, Any] = options | {"prove": False, "synonyms": 0}
        trial = induce(rest, table, budget=job.stage(_TRIAL_SHARE).budget, rng=copy(rng), **quick)
    if trial and trial.stop == "interrupted":
        raise KeyboardInterrupt
    concept = induce(examples, table, budget=job.stage(1).budget, rng=rng, **options)
    if not trial or (trial.limit and trial.accuracy(rest) < _LIKE * concept.accuracy(examples)):
        return concept
    return replace(concept, held_back=trial.accuracy(examples.take(held)))


def _check_options(
    budget: Budget, tolerance: object, method: object, max_depth: object, synonyms: object
) -> None:
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if not isinstance(tolerance, Real) or not 0 <= float(tolerance) < 0.5:
        raise InputError(
            f"tolerance is a share of the labels, from 0 to under 0.5, not {tolerance!r}"
        )
    if not isinstance(budget.seconds, Real) or not budget.seconds > 0:
        raise InputError(
            f"the timeout must be a positive number of seconds, not {budget.seconds!r}"
        )
    if not isinstance(budget.megabytes, Integral) or budget.megabytes < LEAST_MEGABYTES:
        raise InputError(
            f"the memory budget must be at least {LEAST_MEGABYTES} MB, not {budget.megabytes!r}"
        )
    if max_depth is not None and (not isinstance(max_depth, Integral) or int(max_depth) < 1):
        raise InputError(f"max_depth must be a whole number from 1 up, not {max_depth!r}")
    if not isinstance(synonyms, Integral) or int(synonyms) < 0:
        raise InputError(f"synonyms must be a whole number from 0 up, not {synonyms!r}")
