"""A declared world as a Gymnasium environment, and many of them as a vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...core.boards import Bools, Ints
from ...core.dynamics import State
from ...core.errors import InputError, RunError
from ...runtime.batched.states import Floats, States
from .rules import METADATA, RENDER_MODES, Compiled, Rules


def _check_settings(render_mode: str | None, max_steps: int | None) -> None:
    if render_mode not in (None, *RENDER_MODES):
        raise InputError(f'render_mode is None, "ansi" or "rgb_array", not {render_mode!r}')
    if max_steps is not None:
        _require_positive("max_steps", max_steps)


def _require_positive(name: str, number: object) -> None:
    if not isinstance(number, int | np.integer) or number < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {number!r}")


class Snapshot(tuple[Any, ...]):
    """A world's state, equal to the plain one, that also knows how far its episode had come."""

    moves: list[str]  # the episode's own list, which may have grown since
    steps: int
    generator: type[np.random.BitGenerator]
    luck: Mapping[str, Any]


class WorldEnv(gymnasium.Env[Any, Any]):
    """Action `i` is `world.actions[i]`. `state` can be read, kept and put back."""

    metadata = METADATA

    def __init__(
        self, world: Compiled, render_mode: str | None = None, max_steps: int | None = None
    ) -> None:
        _check_settings(render_mode, max_steps)
        self.world, self.render_mode, self.max_steps = world, render_mode, max_steps
        self._rules = Rules(world)
        self.action_space = spaces.Discrete(len(world.actions))
        self.observation_space = self._rules.observation_space()
        self._state: State = None
        self._names = dict(enumerate(world.actions))
        self._moves: list[str] = []

    @property
    def state(self) -> State:
        if self._state is None:
            return None
        kept, bits = Snapshot(self._state), self.np_random.bit_generator
        kept.moves, kept.steps = self._moves, len(self._moves)
        kept.generator, kept.luck = type(bits), bits.state
        return kept

    @state.setter
    def state(self, state: State) -> None:
        """A plain state leaves the step count and the chance as they are."""
        self._state = state
        if isinstance(state, Snapshot):
            self._state, self._moves = tuple(state), state.moves[: state.steps]
            if type(self.np_random.bit_generator) is not state.generator:
                self.np_random = np.random.Generator(state.generator())
            self.np_random.bit_generator.state = state.luck

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._moves = self.world.initial(self._choose), []
        return self._rules.observe(self._state), {"action_mask": self._rules.mask(self._state)}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise ResetNeeded("call reset() before step()")
        try:
            name = self._names[action.item() if isinstance(action, np.ndarray) else action]
        except (KeyError, TypeError, ValueError):
            last = len(self._names) - 1
            raise InputError(f"actions are numbered from 0 to {last}, not {action!r}") from None
        self._moves.append(name)
        rules = self._rules
        try:
            state, reward = self.world.transition(self._state, name, self._choose)
            observation, reached = rules.observe(state), rules.goal and rules.goal(state)
        except RunError as failure:
            failure.moves = list(self._moves)
            raise
        self._state, ended = state, self.world.stopped(state)
        if reached:
            reward, ended = reward + rules.goal_pays, ended or rules.goal_ends
        truncated = self.max_steps is not None and len(self._moves) >= self.max_steps
        return observation, reward, ended, truncated, {"action_mask": rules.mask(state)}

    def _choose(self, options: Sequence[Any]) -> Any:
        return options[int(self.np_random.random() * len(options))]  # `integers` is far slower

    def render(self) -> Any:
        if self._state is None:
            raise ResetNeeded("call reset() before render()")
        return self.render_mode and self._rules.render(self._state, self.render_mode)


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
        _check_settings(render_mode, max_steps)
        self.world, self.num_envs = world, num_envs
        self.render_mode, self.max_steps = render_mode, max_steps
        self._rules = Rules(world)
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
        return self._rules.observe_all(self.states), self._info()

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
        return rules.observe_all(states), rewards, ended, truncated, self._info()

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

    def _info(self) -> dict[str, Any]:
        given = np.ones(self.num_envs, np.bool_)  # Gymnasium's way to say which copies have one
        return {"action_mask": self._rules.masks(self.states), "_action_mask": given}

    def render(self) -> Any:
        states, mode = self.world.batched.unpack(self.states), self.render_mode
        return mode and tuple(self._rules.render(state, mode) for state in states)
