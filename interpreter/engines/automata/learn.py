"""The one way in: choose a learner, run it within the budget, and say how it ended."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...core.budget import Budget, Progress, silent
from ...core.environment import Environment, Resettable
from ...core.errors import InputError
from . import notes
from .diversity.learner import DiversityLearner
from .growth import growing_sensor
from .learner import Learner
from .loop import Loop
from .machine import LOST, Arrival, StateMachine
from .model import Model
from .oracle import Oracle
from .paper.many import ManyLearner
from .paper.permutation import PermutationLearner
from .paper.simple import SimpleLearner
from .probe import Probe
from .register_turns import WithRegisters
from .registers.learner import RegisterLearner
from .states.learner import StateLearner
from .trace import Trace

PAPER: dict[str, Callable[[Probe, random.Random, float], Learner]] = {
    "simple": SimpleLearner,
    "permutation": PermutationLearner,
    "many": ManyLearner,
}
METHODS = ("auto", "diversity", "states", "registers", *PAPER)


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
    prior: StateMachine | None = None,
) -> Model:
    """Learn a model of the box. `trace` holds earlier observations; the box stands at its end.

    `prior` is an earlier model of the box.
    """
    last_reset = use_reset and budget.moves > (trace.now if trace else 0)
    probe = Probe(box, replace(budget, moves=budget.moves - last_reset), trace)

    def begin() -> Learner:
        if method in PAPER:
            return PAPER[method](probe, rng, tolerance)
        if method == "states" or max_states or prior:
            return StateLearner(probe, rng, use_reset, max_states, prior)
        if method == "registers":
            return RegisterLearner(probe, rng, use_reset)
        if method == "diversity":
            return DiversityLearner(probe, rng)
        return WithRegisters(probe, rng, use_reset)

    oracle = Oracle(probe, rng, use_reset, check)
    loop = Loop(begin, probe, oracle, None if method in PAPER or use_reset else rng, progress)
    (stop, note), learner = loop.finish(), loop.learner
    machine = oracle.machine or learner.machine()
    if last_reset and stop != "interrupted" and machine.start is not None:
        probe.reset(owed=True)
        machine = machine.at(machine.start)
    if isinstance(machine, StateMachine):
        machine = _in_order(machine)
    if stop != "converged" and (sensor := growing_sensor(probe.trace)):
        note = f"{note} {notes.growing(sensor)}"
    if stop == "converged" and max_states and learner.size > max_states:
        note = f"The box has at least {learner.size} states, so max_states={max_states} is too low."
    if method == "auto":
        method = "registers" if "registers" in machine.size else next(iter(machine.size))
    glitches = [*probe.outvoted(), *oracle.outvoted] if stop != "nondeterministic" else []
    if glitches:
        note = f"{note}\n{notes.outvoted(glitches)}".strip()
    senses = probe.senses + (probe.rereading.extra if probe.rereading else 0)
    checked = stop in ("converged", "trapped") or oracle.machine is not None
    return Model(
        *(machine, stop, method, probe.moves, senses, learner.experiments, note),
        check_moves=probe.moves - learner.settled if checked else 0,
        resets=probe.resets,
        limit=loop.limit,
        glitches=len(glitches),
        coverage=oracle.coverage if checked else "",
    )


def _in_order(machine: StateMachine) -> StateMachine:
    """With its states numbered breadth-first from the start, or from where it stands."""
    first = machine.start or machine.state
    search = machine.nodes(first)
    search.within(machine.states + 1)
    near = [state.node for state in search.nodes if state.node != LOST]
    order = [*dict.fromkeys([*near, *range(machine.states)])]
    number = {old: new for new, old in enumerate(order)} | {LOST: LOST}

    def renamed(arrival: Arrival) -> Arrival:
        return Arrival(number[arrival.node], arrival.output)

    rows = [[step and renamed(step) for step in machine.transitions[old]] for old in order]
    start = machine.start and renamed(machine.start)
    return machine.at(renamed(machine.state), transitions=rows, start=start)


def check_request(box: Environment, method: str, use_reset: bool, max_states: int | None) -> None:
    """Refuse what cannot be learned, before any move is made."""
    _check_box(box, use_reset)
    if max_states and method not in ("auto", "states"):
        raise InputError(f"max_states needs method auto or states, not {method}")
    if use_reset and method in ("diversity", *PAPER):
        raise InputError(f"use_reset needs method auto, states, registers or chance, not {method}")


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
