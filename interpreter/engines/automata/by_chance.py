"""The way in for `method="chance"`."""

import random
from dataclasses import replace

from ...core.budget import Budget, BudgetSpentError, Progress
from ...core.environment import Environment, Resettable
from .learn import learn
from .learner import DeadEndError
from .machine import LOST, Arrival, StateMachine
from .merging.active import ChanceLearner
from .mixture import Mixture
from .model import Model
from .probe import Probe
from .protocol import UNKNOWN
from .spin import learn_spin
from .trace import Trace

_GLANCE = 5_000  # moves for one try at a spin, where a reset would serve as well
_ADVICE = (
    "Without a reset, chance must be an action that does one of some short words of the others."
)


def learn_by_chance(
    box: Environment,
    budget: Budget,
    rng: random.Random,
    progress: Progress,
    use_reset: bool | None,
    tolerance: float | None,
    trace: Trace | None = None,
) -> Model:
    """With `use_reset` None, a reset is used unless the chance proves to be a spin."""

    def checked(box: Environment, moves: int) -> Model:
        return learn(box, budget=replace(budget, moves=moves), rng=rng, progress=progress)

    def hasty(box: Environment, moves: int) -> Model:
        few = replace(budget, moves=min(moves, _GLANCE))
        return learn(box, budget=few, rng=rng, progress=progress, check=0)

    may_reset = use_reset is not False and isinstance(box, Resettable)
    probe = Probe(box, replace(budget, moves=budget.moves - may_reset), trace)
    if not use_reset:
        try:
            # A game that is over shows no chance, so only a reset can show what it is like.
            if not may_reset or isinstance(learn_spin(probe, rng, 1, hasty).machine, Mixture):
                return learn_spin(probe, rng, tolerance, checked)
        except DeadEndError as end:
            if not may_reset:
                return replace(_nothing(probe), stop=end.stop, note=f"{end} {_ADVICE}")
        except BudgetSpentError as spent:
            return replace(_nothing(probe), limit=spent.limit)
        except KeyboardInterrupt:
            return replace(_nothing(probe), stop="interrupted")
    return ChanceLearner(probe, rng, tolerance, progress).model()


def _nothing(probe: Probe) -> Model:
    actions, sensors = probe.trace.actions, probe.trace.sensors
    machine = StateMachine(actions, sensors, (), Arrival(LOST, (UNKNOWN,) * len(sensors)))
    return Model(machine, "budget", "chance", probe.moves, probe.senses)
