"""Proving a model against a declared world or a DOT machine, or testing it on a black box."""

from __future__ import annotations

import copy
import random
from dataclasses import replace
from typing import Any, cast

from ..core.budget import Allowance, Budget, Progress
from ..core.environment import Environment
from ..core.errors import InputError
from ..engines.automata.compare import SENSOR, placed, require_same_names
from ..engines.automata.machine import StateMachine
from ..engines.automata.model import Model
from ..engines.automata.protocol import Machine, Unknown
from ..interop.dot.export import to_dot
from ..interop.dot.reading import DotBox, DotMachine, parse_dot
from ..prove import verification
from ..prove.conformance import Limits, Trial
from ..prove.verdict import Verdict
from ..prove.verification import Subject
from ..runtime.box import Box
from .calls.verify import TIMEOUT
from .distances import has_chance, measured
from .world import World

_BOX_PARTS = ("actions", "sensors", "act", "sense")


def allowance_for(timeout: float | None, progress: Progress) -> Allowance:
    return Allowance(Budget(seconds=timeout or TIMEOUT), progress)


def verdict_on(
    model: object, world: Any, limits: Limits, anywhere: bool, rng: random.Random
) -> Verdict:
    if not isinstance(model, Model | Machine):
        raise InputError(f"the first argument must be a model, not a {type(model).__name__}")
    machine, subject = placed(model), _subject(world, anywhere)
    if subject is None and not all(hasattr(world, name) for name in _BOX_PARTS):
        raise InputError(f"a model is verified against a world or a box, not {world!r}")
    if has_chance(model, world):
        return measured(model, world, limits.allowance, limits.check, rng)
    if isinstance(world, DotMachine):
        machine = _as_text(machine)
    require_same_names(machine, world, "model", "world")
    if subject:
        return verification.verify(machine, subject, limits, rng)
    trial = Trial(machine, cast(Environment, world), anywhere, rng)
    verdict = trial.run(limits)
    if isinstance(model, Model):
        model.state = trial.state
    if verdict.tested:
        return replace(verdict, account=f"{verdict.account}. A black box cannot be proved")
    return verdict


def _as_text(machine: Machine) -> Machine:
    """A DOT file holds only text, so other readings count as the text that `save_dot` writes."""
    shown = machine.readings
    if isinstance(machine, StateMachine):  # before any move, it may show None as a file does
        shown = {it for row in machine.transitions for each in row if each for it in each.output}
    is_text = (isinstance(value, str | Unknown) for value in shown)
    if tuple(machine.sensors) == (SENSOR,) and all(is_text):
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
