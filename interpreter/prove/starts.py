"""All the ways in which a world can start."""

import contextlib
from collections.abc import Container, Iterator

from ..core.budget import Allowance, TooHardError
from ..core.dynamics import State
from .system import System
from .worlds import World


def other_starts(
    world: World, covered: Container[State], limit: int, allowance: Allowance
) -> Iterator[State]:
    """The starts outside `covered`: a set of states that no move leaves, and that may grow."""
    with contextlib.suppress(TooHardError):
        solved = System(world.ir, allowance.stage(0.5)).unscrambled()
        if solved is not None and solved in covered:
            return
    for count, start in enumerate(world.starts()):
        allowance.check()
        if count >= limit:
            raise TooHardError(f"the world can start in more than {limit:,} ways", "states")
        if start not in covered:
            yield start
