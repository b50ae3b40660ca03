"""A declared world as a Gymnasium environment, and many of them as a vector environment.

A world with no `reward` of its own pays 1 at its goal, and one with no `stop` ends there.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...check import ir, types
from ...core.boards import Bools, Ints
from ...core.columns import Column
from ...core.dynamics import Declared, State
from ...core.errors import InputError, RunError
from ...runtime.batched.states import Floats, States
from .spaces import Gauge

HELD = types.Basic("held")  # no type of the language, so a value of it is read undecoded
METADATA = {"render_modes": ["ansi"], "render_fps": 4}


class Batched(Protocol):
    def start(self, count: int, rng: np.random.Generator, /) -> States: ...

    def restart(self, states: States, lanes: Ints, rng: np.random.Generator, /) -> States: ...

    def step(
        self, states: States, actions: Ints, rng: np.random.Generator, /
    ) -> tuple[States, Floats]: ...

    def sense(self, states: States, /) -> Sequence[Column]: ...

    def goal(self, states: States, /) -> Bools: ...

    def stopped(self, states: States, /) -> Bools: ...

    def unpack(self, states: States, /) -> list[State]: ...


class Compiled(Declared, Protocol):
    @property
    def goal(self) -> Callable[[State], bool] | None: ...

    @property
    def batched(self) -> Batched: ...

    def function_of_state(self, value: ir.Expr, doing: str, /) -> Callable[[State], Any]: ...

    def text(self, state: State, /) -> str: ...

    @property
    def ir(self) -> ir.World: ...


class _Rules:
    """What one environment and a vector of them have in common."""

    def __init__(self, world: Compiled, render_mode: str | None, max_steps: int | None) -> None:
        checked = world.ir
        if render_mode not in (None, "ansi"):
            raise InputError(f'render_mode is None or "ansi", not {render_mode!r}')
        if max_steps is not None:
            _require_positive("max_steps", max_steps)
        if not checked.sensors:
            raise InputError(f"{checked.name} has no sensor, so there is nothing to observe")
        self.gauges = {name: Gauge(name, value.type) for name, value in checked.sensors.items()}
        nodes = ir.walk(*(node for body in checked.actions.values() for node in body))
        self.goal_pays = checked.goal is not None and checked.reward not in nodes
        self.goal_ends = checked.goal is not None and checked.stopped is None

    def observation_space(self) -> spaces.Space[Any]:
        named = [(name, gauge.space) for name, gauge in self.gauges.items()]
        return named[0][1] if len(named) == 1 else spaces.Dict(named)


def _require_positive(name: str, number: object) -> None:
    if not isinstance(number, int | np.integer) or number < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {number!r}")


class WorldEnv(gymnasium.Env[Any, Any]):
    """Action `i` is `world.actions[i]`. `state` can be read, kept and put back."""

    metadata = METADATA

    def __init__(
        self, world: Compiled, render_mode: str | None = None, max_steps: int | None = None
    ) -> None:
        self.world, self.render_mode, self.max_steps = world, render_mode, max_steps
        self._rules = rules = _Rules(world, render_mode, max_steps)
        self.action_space = spaces.Discrete(len(world.actions))
        self.observation_space = rules.observation_space()
        self.state: State = None
        self._names = dict(enumerate(world.actions))
        self._moves: list[str] = []
        self._luck = random.Random()
        self._goal = world.goal if rules.goal_pays or rules.goal_ends else None
        self._observe = self._observer()

    def _observer(self) -> Callable[[State], Any]:
        observers = {}
        for name, value in self.world.ir.sensors.items():
            held = ir.Op(HELD, "cast", (value,))
            read = self.world.function_of_state(held, f"while reading `{name}`")
            observers[name] = self._rules.gauges[name].observer(read)
        if len(observers) == 1:
            return observers.popitem()[1]
        return lambda state: {name: observe(state) for name, observe in observers.items()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self.state is None:
            self._luck.seed(int(self.np_random.integers(2**63)))
        self.state, self._moves = self.world.initial(self._luck.choice), []
        return self._observe(self.state), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self.state is None:
            raise ResetNeeded("call reset() before step()")
        try:
            name = self._names[action.item() if isinstance(action, np.ndarray) else action]
        except (KeyError, TypeError, ValueError):
            last = len(self._names) - 1
            raise InputError(f"actions are numbered from 0 to {last}, not {action!r}") from None
        self._moves.append(name)
        try:
            state, reward = self.world.transition(self.state, name, self._luck.choice)
            observation, reached = self._observe(state), self._goal and self._goal(state)
        except RunError as failure:
            failure.moves = list(self._moves)
            raise
        self.state, ended = state, self.world.stopped(state)
        if reached:
            reward, ended = reward + self._rules.goal_pays, ended or self._rules.goal_ends
        truncated = self.max_steps is not None and len(self._moves) >= self.max_steps
        return observation, reward, ended, truncated, {}

    def render(self) -> Any:
        if self.state is None:
            raise ResetNeeded("call reset() before render()")
        return self.render_mode and self.world.text(self.state)


class WorldVectorEnv(VectorEnv[Any, Any, Any]):
    """A world whose episode has ended starts afresh on the next step, and ignores that action."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        world: Compiled,
        num_envs: int,
        render_mode: str | None = None,
        max_steps: int | None = None,
    ) -> None:
        _require_positive("the number of environments", num_envs)
        self.world, self.num_envs = world, num_envs
        self.render_mode, self.max_steps = render_mode, max_steps
        self._rules = _Rules(world, render_mode, max_steps)
        self.single_action_space = spaces.Discrete(len(world.actions))
        self.single_observation_space = self._rules.observation_space()
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._states: States | None = None
        self._steps, self._finished = np.zeros(num_envs, np.int64), np.zeros(0, np.int64)

    @property
    def states(self) -> States:
        if self._states is None:
            raise ResetNeeded("call reset() first")
        return self._states

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """With `options={"reset_mask": flags}`, the copies that are not flagged go on."""
        mask = self._reset_mask(options or {})
        batched, lanes = self.world.batched, np.flatnonzero(mask)
        super().reset(seed=seed)
        if mask.all():
            self._states = batched.start(self.num_envs, self.np_random)
        else:
            self._states = batched.restart(self.states, lanes, self.np_random)
        self._steps[lanes], self._finished = 0, self._finished[~mask[self._finished]]
        return self._observe(), {}

    def _reset_mask(self, options: dict[str, Any]) -> Bools:
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_ or not mask.any():
            raise InputError(
                f"reset_mask is an array of {self.num_envs} bools, one for each environment, "
                "and at least one is true"
            )
        return mask

    def step(self, actions: Any) -> tuple[Any, Floats, Bools, Bools, dict[str, Any]]:
        batched, rules, fresh = self.world.batched, self._rules, self._finished
        states, rewards = batched.step(self.states, self._resting(actions, fresh), self.np_random)
        if len(fresh):
            states = batched.restart(states, fresh, self.np_random)
        ended = batched.stopped(states).copy()
        if rules.goal_pays or rules.goal_ends:
            reached = batched.goal(states)
            rewards, ended = (
                rewards + (reached & rules.goal_pays),
                ended | reached & rules.goal_ends,
            )
        self._steps += 1
        self._steps[fresh], rewards[fresh], ended[fresh] = 0, 0, False
        truncated = self._steps >= (self.max_steps or np.iinfo(np.int64).max)
        self._states, self._finished = states, np.flatnonzero(ended | truncated)
        return self._observe(), rewards, ended, truncated, {}

    def _resting(self, actions: Any, lanes: Ints) -> Ints:
        """The actions, with the one that does nothing in some lanes."""
        given, count = np.asarray(actions), len(self.world.actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise InputError(f"expected {self.num_envs} action numbers, one for each environment")
        numbers = given.astype(np.int64)
        if numbers.view(np.uint64).max() >= count:
            raise InputError(f"actions are numbered from 0 to {count - 1}")
        numbers[lanes] = count
        return numbers

    def _observe(self) -> Any:
        pairs = zip(self._rules.gauges.items(), self.world.batched.sense(self.states), strict=True)
        observations = {name: gauge.observe_all(column) for (name, gauge), column in pairs}
        return observations if len(observations) > 1 else observations.popitem()[1]

    def render(self) -> Any:
        states = self.world.batched.unpack(self.states)
        return self.render_mode and tuple(map(self.world.text, states))
