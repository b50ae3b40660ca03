"""The way in for `method="chance"`."""

import random
from dataclasses import replace

from ...core.budget import Budget, BudgetSpentError, Progress
from ...core.environment import Environment, Resettable
from .learn import learn
from .learner import DeadEndError
from .machine import LOST, Arrival, StateMachine
from .merging.active import ChanceLearner
from .model import Model
from .probe import Probe
from .protocol import UNKNOWN
from .spin import learn_spin
from .trace import Trace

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
    """With `use_reset` None, a reset is used only if the box cannot be learned without it."""

    def part(box: Environment, moves: int) -> Model:
        return learn(box, budget=replace(budget, moves=moves), rng=rng, progress=progress)

    may_reset = use_reset is not False and isinstance(box, Resettable)
    probe = Probe(box, replace(budget, moves=budget.moves - may_reset), trace)
    if not use_reset:
        try:
            return learn_spin(probe, rng, tolerance, part)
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
