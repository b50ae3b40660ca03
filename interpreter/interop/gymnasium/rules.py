"""What one environment and a vector of them have in common: a world, in Gymnasium's terms.

A world with no `reward` of its own pays 1 at its goal, and one with no `stop` ends there.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...check import forms, ir, types
from ...core.boards import Bools, Ints
from ...core.columns import Column
from ...core.dynamics import Declared, State
from ...core.errors import InputError, RunError
from ...runtime.batched.states import Floats, States
from .spaces import Gauge

HELD = types.Basic("held")  # no type of the language, so a value of it is read undecoded
RENDER_MODES = ["ansi", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 4}
_MASKING = "while testing a `when`"


class Batched(Protocol):
    def start(self, count: int, rng: np.random.Generator, /) -> States: ...

    def restart(self, states: States, lanes: Ints, rng: np.random.Generator, /) -> States: ...

    def step(
        self, states: States, actions: Ints, rng: np.random.Generator, /
    ) -> tuple[States, Floats]: ...

    def goal(self, states: States, /) -> Bools: ...

    def stopped(self, states: States, /) -> Bools: ...

    def function_of_states(
        self, values: Sequence[ir.Expr], doing: str, /
    ) -> Callable[[States], Sequence[Column]]: ...

    def unpack(self, states: States, /) -> list[State]: ...


class Compiled(Declared, Protocol):
    @property
    def goal(self) -> Callable[[State], bool] | None: ...

    @property
    def batched(self) -> Batched: ...

    def function_of_state(self, value: ir.Expr, doing: str, /) -> Callable[[State], Any]: ...

    def text(self, state: State, /) -> str: ...

    def pixels(self, state: State, /) -> NDArray[np.uint8]: ...

    @property
    def ir(self) -> ir.World: ...


class Rules:
    """It holds all of an environment's generated code, and is made afresh when unpickled."""

    def __init__(self, world: Compiled) -> None:
        self._world, checked = world, world.ir
        if not checked.sensors:
            raise InputError(f"{checked.name} has no sensor, so there is nothing to observe")
        self._gauges = {name: Gauge(name, value) for name, value in checked.sensors.items()}
        self._guards = [checked.guards.get(action, forms.TRUE) for action in world.actions]
        self._unguarded = None if checked.guards else np.ones(len(world.actions), np.int8)
        nodes = ir.walk(*(node for body in checked.actions.values() for node in body))
        self.goal_pays = checked.goal is not None and checked.reward not in nodes
        self.goal_ends = checked.goal is not None and checked.stopped is None
        self.goal = world.goal if self.goal_pays or self.goal_ends else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._world,)

    def observation_space(self) -> spaces.Space[Any]:
        named = [(name, gauge.space) for name, gauge in self._gauges.items()]
        return named[0][1] if len(named) == 1 else spaces.Dict(named)

    @cached_property
    def observe(self) -> Callable[[State], Any]:
        observers = {
            name: gauge.observer(self._reader(gauge.value, f"while reading `{name}`"))
            for name, gauge in self._gauges.items()
        }
        if len(observers) == 1:
            return observers.popitem()[1]
        return lambda state: {name: observe(state) for name, observe in observers.items()}

    def observe_all(self, states: States) -> Any:
        pairs = zip(self._gauges.items(), self._sense_all(states), strict=True)
        observations = {name: gauge.observe_all(column) for (name, gauge), column in pairs}
        return observations if len(observations) > 1 else observations.popitem()[1]

    def mask(self, state: State) -> NDArray[np.int8]:
        """1 for each action whose `when` holds."""
        if self._unguarded is not None:
            return self._unguarded.copy()
        try:
            return np.array(self._test_guards(state), np.int8)
        except RunError:
            return np.array([_allows(test, state) for test in self._each_guard], np.int8)

    def masks(self, states: States) -> NDArray[np.int8]:
        if self._unguarded is not None:
            return np.ones((states.size, len(self._guards)), np.int8)
        try:
            return np.array(self._test_all_guards(states), np.int8).T
        except RunError:
            return np.array([self.mask(state) for state in self._world.batched.unpack(states)])

    def render(self, state: State, mode: str) -> Any:
        return self._world.text(state) if mode == "ansi" else self._world.pixels(state)

    def _reader(self, value: ir.Expr, doing: str) -> Callable[[State], Any]:
        return self._world.function_of_state(ir.Op(HELD, "cast", (value,)), doing)

    @cached_property
    def _sense_all(self) -> Callable[[States], Sequence[Column]]:
        values = [gauge.value for gauge in self._gauges.values()]
        return self._world.batched.function_of_states(values, "reading the sensors")

    @cached_property
    def _test_guards(self) -> Callable[[State], Any]:
        return self._reader(forms.op(types.List(types.BOOL), "list", *self._guards), _MASKING)

    @cached_property
    def _each_guard(self) -> list[Callable[[State], Any]]:
        return [self._reader(guard, _MASKING) for guard in self._guards]

    @cached_property
    def _test_all_guards(self) -> Callable[[States], Sequence[Column]]:
        return self._world.batched.function_of_states(self._guards, _MASKING)


def _allows(guard: Callable[[State], Any], state: State) -> bool:
    """A guard that fails does not end the run until its action is taken."""
    try:
        return bool(guard(state))
    except RunError:
        return True
