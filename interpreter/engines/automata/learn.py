"""The one way in: choose a learner, run it within the budget, and say how it ended."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from ...core.budget import Budget, Progress, Status, silent
from ...core.environment import Environment, Resettable
from ...core.errors import InputError
from .diversity.learner import DiversityLearner
from .model import Machine, Model, Stop
from .probe import BudgetSpentError, Probe
from .trace import Trace

METHODS = ("auto", "diversity")


class Learner(Protocol):
    @property
    def converged(self) -> bool: ...

    @property
    def size(self) -> int: ...

    @property
    def experiments(self) -> int: ...

    def step(self) -> None: ...

    def machine(self) -> Machine: ...


def learn(
    box: Environment,
    *,
    method: str = "auto",
    budget: Budget,
    rng: random.Random,
    progress: Progress = silent,
    use_reset: bool = False,
    max_states: int | None = None,
    tolerance: float = 0.01,
    trace: Trace | None = None,
) -> Model:
    """Learn a model of the box. `trace` holds earlier observations; the box stands at its end."""
    _check_box(box, use_reset)
    if method not in METHODS:
        raise InputError(f"method is one of {', '.join(METHODS)}, not {method!r}")
    probe = Probe(box, budget, trace)
    learner: Learner = DiversityLearner(probe, rng)
    stop: Stop = "converged"
    try:
        while not learner.converged:
            probe.check_budget()
            learner.step()
            progress(Status(probe.trace.now, "moves", learner.size, "classes", probe.budget_left))
    except BudgetSpentError:
        stop = "budget"
    except KeyboardInterrupt:
        stop = "interrupted"
    moves, senses = probe.trace.now, probe.trace.senses
    return Model(learner.machine(), stop, "diversity", moves, senses, learner.experiments)


def _check_box(box: Environment, use_reset: bool) -> None:
    if isinstance(box, type):
        raise InputError(f"{box.__name__} is a class; learn an instance of it, {box.__name__}()")
    if missing := [n for n in ("actions", "sensors", "act", "sense") if not hasattr(box, n)]:
        hint = "; call its start() to get one" if hasattr(box, "start") else ""
        raise InputError(f"a black box needs {' and '.join(missing)}{hint}")
    _check_names("actions", box.actions)
    _check_names("sensors", box.sensors)
    if use_reset and not isinstance(box, Resettable):
        raise InputError("use_reset is set, but the box has no reset")


def _check_names(kind: str, names: object) -> None:
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise InputError(f"a box's {kind} are a list or tuple of names, not {names!r:.80}")
    if not names:
        raise InputError(f"the box has no {kind}, so there is nothing to learn")
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"a box's {kind} are named by strings, not by {name!r:.80}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"the box has two {kind} called {repeated[0]!r}")
