"""The one way in: choose a learner, run it within the budget, and say how it ended."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...core.budget import Budget, BudgetSpentError, Progress, Status, silent
from ...core.environment import Environment, Resettable
from ...core.errors import InputError
from ...core.stops import Limit, Stop
from .auto import AutoLearner
from .chance import LONG_RUN, ChanceWatch
from .diversity.learner import DiversityLearner
from .learner import DeadEndError, Learner
from .model import Model
from .oracle import Oracle
from .paper.many import ManyLearner
from .paper.permutation import PermutationLearner
from .paper.simple import SimpleLearner
from .probe import Probe
from .states.learner import StateLearner
from .trace import Trace, shown

PAPER: dict[str, Callable[[Probe, random.Random, float], Learner]] = {
    "simple": SimpleLearner,
    "permutation": PermutationLearner,
    "many": ManyLearner,
}
METHODS = ("auto", "diversity", "states", *PAPER)
REPORT_EVERY = 50  # moves
ITEM_BYTES = 600  # for a move, a distinct value or a transition, with all that is kept of it
READING_BYTES = 60
QUERY_BYTES = 100  # for a move where there is a reset, since less is kept of it


def learn(
    box: Environment,
    *,
    method: str = "auto",
    budget: Budget,
    rng: random.Random,
    progress: Progress = silent,
    use_reset: bool = False,
    check: int | None = None,
    max_states: int | None = None,
    tolerance: float = 0.01,
    trace: Trace | None = None,
) -> Model:
    """Learn a model of the box. `trace` holds earlier observations; the box stands at its end."""
    last_reset = use_reset and budget.moves > (trace.now if trace else 0)
    probe = Probe(box, replace(budget, moves=budget.moves - last_reset), trace)
    learner: Learner
    if method in PAPER:
        learner = PAPER[method](probe, rng, tolerance)
    elif method == "states" or max_states:
        learner = StateLearner(probe, rng, use_reset, max_states)
    elif method == "diversity":
        learner = DiversityLearner(probe, rng)
    else:
        learner = AutoLearner(probe, rng, use_reset)
    watch = None if method in PAPER or use_reset else ChanceWatch(probe, rng)
    oracle = Oracle(probe, rng, use_reset, check)
    move_bytes = QUERY_BYTES if use_reset else ITEM_BYTES
    run = _Run(learner, probe, oracle, watch, progress, move_bytes)
    stop, note = run.finish()
    machine = oracle.machine or learner.machine()
    if last_reset and stop != "interrupted" and machine.start is not None:
        probe.reset(owed=True)
        machine = machine.at(machine.start)
    if stop == "converged" and max_states and learner.size > max_states:
        note = f"The box has at least {learner.size} states, so max_states={max_states} is too low."
    if method == "auto":
        method = next(iter(machine.size))
    glitches = _glitches(probe, oracle) if stop != "nondeterministic" else []
    if glitches:
        note = f"{note}\n{_glitch_note(glitches)}".strip()
    checked = stop in ("converged", "trapped") or oracle.machine is not None
    return Model(
        *(machine, stop, method, probe.moves, probe.senses, learner.experiments, note),
        check_moves=probe.moves - learner.settled if checked else 0,
        resets=probe.resets,
        limit=run.limit,
        glitches=len(glitches),
        coverage=oracle.coverage if checked else "",
    )


@dataclass
class _Run:
    learner: Learner
    probe: Probe
    oracle: Oracle
    watch: ChanceWatch | None
    progress: Progress
    move_bytes: int
    limit: Limit | None = None
    reported: int = -REPORT_EVERY

    def finish(self) -> tuple[Stop, str]:
        try:
            self._converge()
        except DeadEndError as end:
            self.limit = "moves" if end.stop == "budget" else None
            return end.stop, str(end)
        except BudgetSpentError as spent:
            self.limit = spent.limit
            return "budget", self._budget_note()
        except KeyboardInterrupt:
            return "interrupted", "Learning was interrupted; this is the best model so far."
        return "converged", ""

    def _converge(self) -> None:
        """Angluin's loop: a hypothesis, an equivalence query, and again with the counterexample."""
        learner, oracle = self.learner, self.oracle
        while True:
            self._step()
            if not learner.converged:
                continue
            misfit = getattr(learner, "misfit", 0)
            if oracle.accepts(
                learner.machine(), bool(misfit), bool(self.probe.votes), self._report
            ):
                break
        if misfit or oracle.shut_out:
            if self.watch:
                self._look_for_chance(self.watch)
            raise DeadEndError("trapped", _trap_note(oracle.reachable, misfit))

    def _step(self) -> None:
        self.probe.check_budget(self._memory())
        if self.watch and not self._checking:
            self.watch.look_if_due()
        self.learner.step()
        self._report()

    def _look_for_chance(self, watch: ChanceWatch) -> None:
        """A wrong reading looks like a trap, too."""
        began = self.probe.trace.now
        try:
            watch.look(min(LONG_RUN, self.probe.moves_left // 2))
        finally:
            self.oracle.follow(self.probe.trace.moves[began:])

    def _report(self, more: int = 0) -> None:
        if (moves := self.probe.moves + more) >= self.reported + REPORT_EVERY:
            self.reported, left = moves, self.probe.budget_left
            self.progress(Status(moves, "moves", self.learner.size, self._unit, left))

    @property
    def _checking(self) -> bool:
        return getattr(self.learner, "checking", False)

    @property
    def _unit(self) -> str:
        on_states = isinstance(self.learner, AutoLearner) and self.learner.on_states
        return "states" if on_states or isinstance(self.learner, StateLearner) else "classes"

    def _memory(self) -> int:
        trace = self.probe.trace
        items = len(trace.values) + self.learner.size * len(trace.actions)
        return items * ITEM_BYTES + trace.now * self.move_bytes + trace.senses * READING_BYTES

    def _budget_note(self) -> str:
        spent = f"The {self.limit} ran out"
        if self._checking or self.oracle.machine:
            return (
                f"{spent} in the final check. The model fits what was seen, but may be wrong. "
                "Allow more, or ask for a shorter check."
            )
        looked = self.watch and self.watch.looked
        return (
            f"{spent} before the model was whole. "
            f"{'Repeating moves showed no chance at work, but a' if looked else 'A'} box that is "
            "too complex for this budget cannot be told apart from one that is now and then random."
        )


def _glitches(probe: Probe, oracle: Oracle) -> list[tuple[str, str, str]]:
    """For each outvoted reading: the action, the reading, and the one that won."""
    trace, votes = probe.trace, probe.votes() if probe.votes else ()
    seen = [(word, trace.shown(wrong), trace.shown(right)) for word, right, wrong in votes]
    seen += [(each.moves, shown(each.actual), shown(each.expected)) for each in oracle.outvoted]
    return [(trace.actions[word[-1]], wrong, right) for word, wrong, right in seen]


def _glitch_note(glitches: list[tuple[str, str, str]]) -> str:
    commonest = "; ".join(
        f"{action} gave {wrong}, not {right} ({count:,})"
        for (action, wrong, right), count in Counter(glitches).most_common(3)
    )
    return f"Readings outvoted as glitches: {len(glitches):,}. The commonest: {commonest}."


def _trap_note(states: int, misfit: int) -> str:
    part = f"{states} states" if states > 1 else "one state"
    lost = (
        f"What the box did up to move {misfit:,} is not in the model, and no moves were found that "
        "lead back to it. (One wrong reading among those first moves would look the same.)"
        if misfit
        else "Its other states could not be reached again, so they are not checked."
    )
    return (
        f"The box seems to have fallen into a trap: {part} that it cannot leave. The model covers "
        f"those, and passed its check there. {lost} "
        "If the box has a reset, learn it with use_reset=True."
    )


def check_request(box: Environment, method: str, use_reset: bool, max_states: int | None) -> None:
    """Refuse what cannot be learned, before any move is made."""
    _check_box(box, use_reset)
    for option, given in ("max_states", max_states), ("use_reset", use_reset):
        if given and method not in ("auto", "states"):
            raise InputError(f"{option} needs method auto or states, not {method}")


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
