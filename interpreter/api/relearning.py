"""Learning the next version of a box from a model of the last."""

import random
from collections.abc import Callable
from dataclasses import replace

from ..core.budget import Allowance, Budget
from ..core.environment import Environment
from ..engines.automata.machine import StateMachine, unfolded
from ..engines.automata.model import Model
from ..engines.automata.protocol import MOST_STATES, Machine
from ..prove.conformance import Limits, Trial

_AMPLE = 2_000_000  # moves; the default check never takes so many


def relearn(
    learn: Callable[..., Model],
    old: Machine,
    box: Environment,
    budget: Budget,
    check: int | None,
    seed: int,
    by_states: bool,
    use_reset: bool,
) -> Model:
    """The state learner mends the old model. With no reset, a graph stands or falls whole."""
    old.require_deterministic()
    same_names = ({*old.actions}, {*old.sensors}) == ({*box.actions}, {*box.sensors})
    mendable = use_reset or (isinstance(old, StateMachine) and old.complete and same_names)
    if by_states and mendable and old.nodes(old.start or old.state).within(MOST_STATES):
        return learn(budget=budget, prior=unfolded(old))
    if not (old.complete and same_names) or getattr(box, "history", None):
        return learn(budget=budget)
    if check is None and budget.moves < _AMPLE:
        check = budget.moves // 2
    old = old.at(old.state, start=None)
    trial = Trial(old, box, True, random.Random(seed))
    verdict = trial.run(Limits(Allowance(budget), check, not budget.waits))
    moves, senses = verdict.tested_moves, verdict.tested_moves * len(old.sensors)
    if verdict.tested:
        method, coverage = next(iter(old.size)), verdict.coverage
        machine = old.at(trial.state)
        return Model(
            machine, "converged", method, moves, senses, check_moves=moves, coverage=coverage
        )
    model = learn(budget=replace(budget, moves=max(0, budget.moves - moves)))
    return replace(model, moves=model.moves + moves, senses=model.senses + senses)
