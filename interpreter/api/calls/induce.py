"""Learning a concept from labelled examples."""

from __future__ import annotations

import re
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, Any

from ...check.signatures import EXAMPLES, NAMES, ending
from ...check.types import BOOL, INT
from ...core.budget import Budget, Progress, silent
from ...core.stops import answered, why_unanswered
from ...reports.summaries import result
from ...reports.values import percent
from ..options import LIBRARY, SEED, number, one_of, seconds, switch, whole
from . import call, in_experiment

if TYPE_CHECKING:
    from ...core.examples import Examples, Percept
    from ...core.operators import OperatorTable
    from ...engines.induce.concept import Concept
    from ..context import Context

TIMEOUT = 20.0
_WIDTH = 100


def account_of(concept: Concept) -> list[str]:
    proof = "proved smallest" if concept.smallest else "the smallest found"
    how = proof if answered(concept) else f"unfinished: {why_unanswered(concept)}"
    return [
        *_laid_out(str(concept)),
        f"size {concept.size}, {how}",
        *concept.account.splitlines(),
        *(
            f"held back: {percent(share)} right, in a search without one example in five"
            for share in [concept.held_back]
            if share is not None
        ),
    ]


def _laid_out(text: str) -> list[str]:
    """A long choice has a line for each branch, in brackets so that it can still be pasted."""
    pieces = re.sub(r"""("[^"]*"|'[^']*')| (?=else )""", lambda found: found[1] or "\n ", text)
    return f"({pieces})".splitlines() if len(text) > _WIDTH and pieces != text else [text]


CONCEPT = result(
    "Concept",
    {
        **ending("solved", "unsure", "approximate", "exhausted"),
        "size": INT,
        "smallest": BOOL,
        "synonyms": NAMES,
    },
    figures=["size"],
    lines=lambda concept: account_of(concept) + [f"warning: {it}" for it in concept.warnings],
    more=lambda concept: {
        "concept": str(concept),
        "disagreements": [row + 1 for row in concept.disagreements],
        "account": concept.account,
        "warnings": list(concept.warnings),
    },
)


@call(
    CONCEPT,
    {"examples": EXAMPLES},
    operators=LIBRARY,
    timeout=seconds(f"[default: {TIMEOUT:g}]"),
    tolerance=number(
        "a share of the labels, from 0 to under 0.5",
        lambda n: 0 <= n < 0.5,
        "Of labels that may be wrong. [default: none, but a table may end approximate]",
        "SHARE",
    ),
    method=one_of("default", "paper", help="`paper` is the search of 2010."),
    max_depth=whole(1, "Of the concept's expression."),
    seed=SEED,
    prove=switch("Search until no smaller concept can fit."),
    synonyms=whole(0, "Look for N more concepts that fit."),
    megabytes=whole(1, "For the search."),
    hold_back=switch("Score a second search on examples kept from it. [default: for a table]"),
)
def induce(
    grids: Iterable[Percept] | Examples,
    rewards: Iterable[object] | None = None,
    operators: OperatorTable | None = None,
    timeout: float | None = None,
    tolerance: float | None = None,
    *,
    seed: int = 0,
    method: str = "default",
    max_depth: int | None = None,
    prove: bool = False,
    synonyms: int = 0,
    megabytes: int = Budget.megabytes,
    hold_back: bool = False,
    progress: Progress = silent,
) -> Concept:
    """Learn a concept that gives each grid its reward, or label.

    Labels are 0 and 1, names of classes, whole numbers, masks or grids.
    A grid is a list of equal-length strings or a 2-D array; a dict of sensor readings serves too.
    `Examples`, as from `sample` or `load_examples`, bring their own rewards.
    The operators are a standard library that suits the examples, or `program.operators(NAME)`.
    The search ends after `timeout` seconds, 20 by default, at the latest.
    """
    from ...engines.induce import search
    from ..concepts import examples_of, table_or_default

    examples = examples_of(grids, rewards)
    return (search.induce_holding_back if hold_back else search.induce)(
        examples,
        table_or_default(operators, examples),
        budget=Budget(seconds=timeout or TIMEOUT, megabytes=megabytes),
        rng=Random(seed),
        progress=progress,
        tolerance=tolerance,
        method=method,
        max_depth=max_depth,
        prove=prove,
        synonyms=synonyms,
    )


@in_experiment(induce)
def _(context: Context, examples: Examples, **options: Any) -> Concept:
    concept = induce(examples, **options)
    context.labelled += [(concept, *source) for source in context.label_of(examples)]
    return concept
