"""The states of many worlds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.columns import Column

Floats = NDArray[np.float64]


class States(NamedTuple):
    """A column for each state variable. Steps make new columns, so states can be kept."""

    size: int
    columns: tuple[Column, ...]
