"""What a box can be tested against: a model, a DOT machine or a declared world."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.dynamics import State
from ..core.environment import Environment, Resettable
from ..core.errors import InputError
from ..engines.automata.compare import SENSOR, output_text, placed
from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import unfolded
from ..engines.automata.protocol import Machine, Output
from ..interop.dot.reading import DotBox, DotMachine
from ..runtime.box import Box
from .world import World

_STARTS_TRIED = 1_000


@dataclass(frozen=True)
class _Declared(Machine):
    """A world's state is wrapped in a tuple, since it may itself be empty."""

    world: World
    actions: Sequence[str]
    sensors: Sequence[str]
    state: tuple[State]
    start: tuple[State]
    size = property(lambda self: {})
    complete = property(lambda self: True)

    def step(self, state: tuple[State], action: str, /) -> tuple[State]:
        return (self.world.step(state[0], action),)

    def output(self, state: tuple[State], /) -> Output:
        return tuple([self.world.read(state[0], sensor) for sensor in self.sensors])


class _AsText:
    """A DOT file holds only text, so against one a box's 200 counts as "200"."""

    sensors = (SENSOR,)

    def __init__(self, box: Environment) -> None:
        self._box, self.actions, self.act = box, box.actions, box.act
        if isinstance(box, Resettable):
            self.reset = box.reset

    def sense(self, sensor: str, /) -> Hashable:
        sensors = self._box.sensors
        return output_text(sensors, [self._box.sense(each) for each in sensors])


def as_specification(model: object, box: Any) -> tuple[object, Any]:
    """The model as a machine, and the box as that machine should see it."""
    if isinstance(model, World):
        return machine_of(model), box
    if isinstance(model, UpdateGraph):
        return model.canonical_form(), box
    if not isinstance(model, DotMachine):
        return model, box
    is_black = hasattr(box, "sense") and type(box) not in (Box, DotBox)
    return placed(model), _AsText(box) if is_black else box


def machine_of(world: World) -> Machine:
    starts = {*itertools.islice(world.starts(), _STARTS_TRIED)}
    if world.stochastic or len(starts) > 1:
        raise InputError(f"{world.name} leaves something to chance, so it specifies no one answer")
    start = (starts.pop(),)
    try:
        return unfolded(_Declared(world, world.actions, world.sensors, start, start))
    except InputError:
        advice = "learn a model of it, and test with that"
        raise InputError(f"{world.name} has too many states to list; {advice}") from None
