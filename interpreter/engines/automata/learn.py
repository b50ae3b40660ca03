"""The one way in: choose a learner, run it within the budget, and say how it ended."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real

from ...core.budget import Budget, BudgetSpentError, Progress, Status, silent
from ...core.environment import Environment, Resettable
from ...core.errors import InputError
from .auto import AutoLearner
from .chance import LONG_RUN, ChanceWatch
from .diversity.learner import DiversityLearner
from .graph import UpdateGraph
from .learner import DeadEndError, Learner, UnexplainedError
from .model import Model, Stop
from .paper.many import ManyLearner
from .paper.permutation import PermutationLearner
from .paper.simple import SimpleLearner
from .probe import Probe
from .states.learner import StateLearner
from .trace import Trace

PAPER: dict[str, Callable[[Probe, random.Random, float], Learner]] = {
    "simple": SimpleLearner,
    "permutation": PermutationLearner,
    "many": ManyLearner,
}
METHODS = ("auto", "diversity", "states", *PAPER)
REPORT_EVERY = 50  # moves
ITEM_BYTES = 600  # for a move, a distinct value or a transition, with all that is kept of it
READING_BYTES = 60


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
    check_request(box, method, use_reset, max_states, tolerance)
    probe = Probe(box, budget, trace)
    learner: Learner
    if method in PAPER:
        learner = PAPER[method](probe, rng, tolerance)
    elif method == "states" or max_states:
        learner = StateLearner(probe, rng, use_reset, max_states)
    elif method == "diversity":
        learner = DiversityLearner(probe, rng)
    else:
        learner = AutoLearner(probe, rng, use_reset)
    watch = None if method in PAPER else ChanceWatch(probe, rng, use_reset)
    stop, note = _Run(learner, probe, watch, progress, budget.megabytes).finish()
    machine, trace = learner.machine(), probe.trace
    if stop == "converged" and max_states and learner.size > max_states:
        note = f"The box has at least {learner.size} states, so max_states={max_states} is too low."
    if method == "auto":
        method = "diversity" if isinstance(machine, UpdateGraph) else "states"
    return Model(machine, stop, method, trace.now, trace.senses, learner.experiments, note)


@dataclass
class _Run:
    learner: Learner
    probe: Probe
    watch: ChanceWatch | None
    progress: Progress
    megabytes: int

    def finish(self) -> tuple[Stop, str]:
        try:
            self._converge()
        except DeadEndError as end:
            return end.stop, str(end)
        except BudgetSpentError:
            return "budget", self._budget_note()
        except KeyboardInterrupt:
            return "interrupted", "Learning was interrupted; this is the best model so far."
        return "converged", ""

    def _converge(self) -> None:
        learner, probe, reported = self.learner, self.probe, -REPORT_EVERY
        try:
            while not learner.converged:
                probe.check_budget()
                if self._memory_is_spent():
                    raise BudgetSpentError
                if self.watch and not self._checking:
                    self.watch.look_if_due()
                learner.step()
                if probe.trace.now >= reported + REPORT_EVERY:
                    reported, left = probe.trace.now, probe.budget_left
                    self.progress(Status(reported, "moves", learner.size, self._unit, left))
        except UnexplainedError:
            if self.watch:
                self.watch.look(min(LONG_RUN, probe.moves_left // 2))
            raise

    @property
    def _checking(self) -> bool:
        return getattr(self.learner, "checking", False)

    @property
    def _unit(self) -> str:
        on_states = isinstance(self.learner, AutoLearner) and self.learner.on_states
        return "states" if on_states or isinstance(self.learner, StateLearner) else "classes"

    def _memory_is_spent(self) -> bool:
        trace = self.probe.trace
        items = trace.now + len(trace.values) + self.learner.size * len(trace.actions)
        return items * ITEM_BYTES + trace.senses * READING_BYTES > self.megabytes << 20

    def _budget_note(self) -> str:
        short = "memory" if self._memory_is_spent() else "time"
        spent = f"The {short if self.probe.moves_left > 0 else 'moves'} ran out"
        if self._checking:
            return f"{spent} in the final check. The model fits what was seen, but may be wrong."
        looked = self.watch and self.watch.looked
        return (
            f"{spent} before the model was whole. "
            f"{'Repeating moves showed no chance at work, but a' if looked else 'A'} box that is "
            "too complex for this budget cannot be told apart from one that is now and then random."
        )


def check_request(
    box: Environment, method: str, use_reset: bool, max_states: int | None, tolerance: float
) -> None:
    """Refuse what cannot be learned, before any move is made."""
    _check_box(box, use_reset)
    if method not in METHODS:
        raise InputError(f"method is one of {', '.join(METHODS)}, not {method!r}")
    for option, given in ("max_states", max_states), ("use_reset", use_reset):
        if given and method not in ("auto", "states"):
            raise InputError(f"{option} needs method auto or states, not {method}")
    if not (isinstance(tolerance, Real) and 0 < tolerance < 1):
        raise InputError(f"tolerance is a chance between 0 and 1, not {tolerance!r}")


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
