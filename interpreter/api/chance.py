"""What `learn` runs for `method="chance"`."""

import random
from collections.abc import Mapping

from ..core.budget import Budget, Progress
from ..core.environment import Environment, Resettable
from ..core.errors import InputError
from ..engines.automata.by_chance import learn_by_chance
from ..engines.automata.model import Model
from ..engines.automata.trace import Trace
from ..runtime.box import Box


def by_chance(
    box: Environment,
    budget: Budget,
    seed: int,
    progress: Progress,
    use_reset: bool | None,
    tolerance: float | None,
    trace: Trace | None,
    unused: Mapping[str, object],
) -> Model:
    """A reset is used by default; that of a declared world only if it cannot be done without."""
    for name in (name for name, value in unused.items() if value is not None):
        raise InputError(f"{name} is not for method chance")
    if use_reset is None and not isinstance(getattr(box, "box", box), Box):
        use_reset = isinstance(box, Resettable)
    return learn_by_chance(box, budget, random.Random(seed), progress, use_reset, tolerance, trace)
