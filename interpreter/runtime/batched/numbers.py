"""Arithmetic that is silent in the lanes whose result nobody needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.columns import Column, Lists

Numbers = NDArray[Any]

LARGEST = 2**62  # an integer this large is refused rather than left to wrap round


@np.errstate(all="ignore")
def divide(left: Numbers, right: Numbers) -> Numbers:
    return left / right


@np.errstate(all="ignore")
def quotient(left: Numbers, right: Numbers) -> Numbers:
    return left // right


@np.errstate(all="ignore")
def remainder(left: Numbers, right: Numbers | int) -> Numbers:
    # numpy divides integers by a constant without a division, but not when asked for `%`.
    by_constant = np.size(right) == 1 and left.dtype.kind == "i" == np.asarray(right).dtype.kind
    return left - left // right * right if by_constant else left % right


def magnitude(column: Column) -> Column:
    """Absolute values as floats, on which a sum or a product can be tried without overflow."""
    if isinstance(column, Lists):
        return column.holding(magnitude(column.items))
    return np.abs(column, dtype=np.float64)
