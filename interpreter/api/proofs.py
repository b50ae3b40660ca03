"""Exact figures for a declared world, and verdicts on a learned model."""

from __future__ import annotations

import copy
import math
import random
from dataclasses import replace
from typing import Any, cast

from ..core.arguments import whole
from ..core.environment import Environment
from ..core.errors import InputError
from ..engines.automata.compare import SENSOR, placed, require_same_names
from ..engines.automata.graph import Unknown, UpdateGraph
from ..engines.automata.machine import StateMachine
from ..engines.automata.model import Model
from ..interop.dot.export import to_dot
from ..interop.dot.reading import DotBox, DotMachine, parse_dot
from ..prove import verification
from ..prove.analysis import Analysis
from ..prove.conformance import Limits, Trial
from ..prove.effort import Clock
from ..prove.verdict import Verdict
from ..prove.verification import Subject
from ..runtime.box import Box
from .world import World

TIMEOUT = 20.0

_BOX_PARTS = ("actions", "sensors", "act", "sense")


def analyse(world: World, max_states: int | None = None, timeout: float = TIMEOUT) -> Analysis:
    """The world's figures, over all of its starts. Each is exact, or None with a reason."""
    from ..prove import analyst  # loads numpy

    if not isinstance(world, World):
        raise InputError(f"only a declared world can be analysed, not a {type(world).__name__}")
    if max_states is not None:
        max_states = whole("max_states", max_states, least=1)
    return analyst.analyse(world, max_states, _clock(timeout))


def verify(
    model: Model | UpdateGraph | StateMachine,
    world: World | DotMachine | Environment,
    timeout: float | None = None,
    *,
    check: int | None = None,
    anywhere: bool = False,
    seed: int = 0,
) -> Verdict:
    """Whether the model foresees every reading after any moves.

    Against a box, the model is taken to stand where the box stands, unless `anywhere` is true.
    Against a world, it must fit every start. A black box is moved, and the model with it; if it
    has a reset and the model a start, it is tested from there, and both are left there.

    `check` is the moves that the conformance tests may spend, though they never skip a transition.
    Unless a `timeout` is given, the time limit waits for every transition, and for those moves.
    """
    if not isinstance(model, Model | UpdateGraph | StateMachine):
        raise InputError(f"the first argument must be a model, not a {type(model).__name__}")
    machine, subject = placed(model), _subject(world, anywhere)
    if isinstance(world, DotMachine):
        machine = _as_text(machine)
    if subject is None and not all(hasattr(world, name) for name in _BOX_PARTS):
        raise InputError(f"a model is verified against a world or a box, not {world!r}")
    require_same_names(machine, world, "model", "world")
    check = None if check is None else whole("check", check, least=0)
    limits = Limits(_clock(TIMEOUT if timeout is None else timeout), check, timeout is None)
    rng = random.Random(whole("seed", seed))
    if subject:
        return verification.verify(machine, subject, limits, rng)
    trial = Trial(machine, cast(Environment, world), anywhere, rng)
    verdict = trial.run(limits)
    if isinstance(model, Model):
        model.state = trial.state
    if verdict.tested:
        return replace(verdict, account=f"{verdict.account}. A black box cannot be proved")
    return verdict


def _as_text(machine: UpdateGraph | StateMachine) -> UpdateGraph | StateMachine:
    """A DOT file holds only text, so other readings count as the text that `save_dot` writes."""
    if isinstance(machine, StateMachine):
        values = {
            value
            for row in machine.transitions
            for step in filter(None, row)
            for value in step.output
        }
    else:
        values = set(machine.state)
    if tuple(machine.sensors) == (SENSOR,) and all(
        isinstance(v, str | Unknown | None) for v in values
    ):
        return machine
    return parse_dot(to_dot(machine, mealy=True)).machine


def _subject(world: Any, anywhere: bool) -> Subject | None:
    """None for a black box."""
    if isinstance(world, World):
        return Subject(world)
    if isinstance(world, DotMachine):
        return Subject(world, world.state)
    if type(world) not in (Box, DotBox):  # a subclass need not do what its world does
        return None
    afresh = copy.copy(world)
    afresh.reset()
    return Subject(world.world, afresh.state, None if anywhere else world.state)


def _clock(timeout: float) -> Clock:
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise InputError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
    return Clock(timeout)
