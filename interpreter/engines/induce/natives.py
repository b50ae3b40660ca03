"""What the language can say with no operator: a literal, and a choice between two values."""

from functools import cache

import numpy as np

from ...core.columns import Column
from ...core.operators import BOOL, INT, TEXT, Operator, Sort, sort_of
from . import tuning
from .terms import Term, literal

CHOSEN_SORTS = (INT, TEXT)


@cache
def choice(sort: Sort) -> Operator:
    return Operator("if", (BOOL, sort, sort), sort, np.where, form="{1} if {0} else {2}")


def literals(labels: Column) -> list[Term]:
    """Every class; or small numbers, with the labels if they are few enough to be classes."""
    values = np.unique(labels).tolist()
    if sort_of(labels) == INT:
        values = [*(values if len(values) <= tuning.MOST_CLASSES else ()), *tuning.SMALL_NUMBERS]
    return list(map(literal, dict.fromkeys(values)))
