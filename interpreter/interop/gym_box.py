"""A deterministic Gymnasium environment with discrete actions, as a black box."""

from collections.abc import Hashable, Sequence
from typing import Any

from ..core.arguments import require, whole
from ..core.errors import InputError
from ..core.stamped import require_distinct
from ..engines.automata.values import frozen


class GymBox:
    """Episodes follow one another: the first action after one terminates only starts the next.

    Each episode starts from the same seed. Truncation is ignored, since a time limit would put a
    step counter into every state. Actions are named "0", "1" and so on unless names are given.
    """

    sensors = ("observation", "reward", "terminated")

    def __init__(self, env: Any, seed: int = 0, actions: Sequence[str] | None = None) -> None:
        from gymnasium import Env
        from gymnasium.spaces import Discrete

        require(env, Env, "GymBox takes an environment, as from gymnasium.make")
        space = env.action_space
        if not isinstance(space, Discrete):
            raise InputError(f"a black box needs a Discrete action space, not {space}")
        numbers = range(int(space.start), int(space.start + space.n))
        self.actions = tuple(map(str, numbers if actions is None else actions))
        if len(self.actions) != len(numbers):
            raise InputError(f"{len(self.actions)} names were given for {len(numbers)} actions")
        require_distinct("action", self.actions)
        self._numbers = dict(zip(self.actions, numbers, strict=True))
        self._env = env
        self._seed = whole("seed", seed, least=0)
        self.reset()

    def reset(self) -> None:
        observation, _ = self._env.reset(seed=self._seed)
        self._show(observation, 0, False)

    def act(self, action: str, /) -> None:
        if self._readings["terminated"]:
            self.reset()
        else:
            observation, reward, terminated, _, _ = self._env.step(self._numbers[action])
            self._show(observation, reward, terminated)

    def sense(self, sensor: str, /) -> Hashable:
        return self._readings[sensor]

    def _show(self, observation: Any, reward: Any, terminated: Any) -> None:
        values = frozen(observation), float(reward), bool(terminated)
        self._readings = dict(zip(self.sensors, values, strict=True))
