"""A Gymnasium environment with discrete actions, as a black box."""

from collections.abc import Hashable, Sequence
from typing import Any

from ...core.arguments import require, whole
from ...core.errors import InputError
from ...core.readings import frozen
from ...core.stamped import require_distinct
from ...diagnostics.diagnostic import suggest

SENSORS = ("observation", "reward", "terminated")


class GymBox:
    """Episodes follow one another: the first action after one terminates only starts the next.

    Only the first is seeded, so that chance shows; `reseed` gives them all the same luck.
    Actions are named "0", "1" and so on unless names are given. `sensors` chooses among `SENSORS`
    and the keys of a Dict observation.

    A time limit would put a step counter into every state. So a truncated episode is taken up in
    a new one, which repeats its moves without their loops. If that does not lead through the same
    observations with time to spare, the episode is over as if it had terminated.
    """

    def __init__(
        self,
        env: Any,
        seed: int = 0,
        actions: Sequence[str] | None = None,
        *,
        reseed: bool = False,
        sensors: Sequence[str] = SENSORS,
    ) -> None:
        from gymnasium import Env
        from gymnasium.spaces import Dict, Discrete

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
        keys = env.observation_space.keys() if isinstance(env.observation_space, Dict) else ()
        self.sensors = _chosen(sensors, [*SENSORS, *keys])
        self._keys = [name for name in self.sensors if name not in SENSORS]
        self._env = env
        self._seed: int | None = whole("seed", seed, least=0)
        self.reset()
        if not reseed:
            self._seed = None

    def reset(self) -> None:
        observation, _ = self._env.reset(seed=self._seed)
        self._show(observation, 0, False)
        self._start, self._truncated = self._readings["observation"], False
        # Each observation since, and the action that led there.
        self._route: dict[Hashable, str] = {}

    def act(self, action: str, /) -> None:
        if self._readings["terminated"] or (self._truncated and not self._retrace()):
            self.reset()
        else:
            self._step(action)

    def sense(self, sensor: str, /) -> Hashable:
        return self._readings[sensor]

    def _step(self, action: str) -> None:
        observation, reward, terminated, self._truncated, _ = self._env.step(self._numbers[action])
        self._show(observation, reward, terminated)
        here = self._readings["observation"]
        if here == self._start:
            self._route.clear()
        else:
            self._route.setdefault(here, action)
            while next(reversed(self._route)) != here:
                self._route.popitem()

    def _retrace(self) -> bool:
        """Whether a new episode came to where the truncated one ended, and can go on."""
        start, route = self._start, self._route
        self.reset()
        if self._start != start:
            return False
        for observation, action in route.items():
            self._step(action)
            ended = self._truncated or self._readings["terminated"]
            if ended or self._readings["observation"] != observation:
                return False
        return True

    def _show(self, observation: Any, reward: Any, terminated: Any) -> None:
        values = frozen(observation), float(reward), bool(terminated)
        self._readings = dict(zip(SENSORS, values, strict=True))
        self._readings.update((key, frozen(observation[key])) for key in self._keys)


def _chosen(sensors: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    if isinstance(sensors, str) or not sensors:
        raise InputError(f'sensors is a list of names, such as ["observation"], not {sensors!r}')
    for name in sensors:
        if name not in known:
            raise InputError(f"there is no sensor `{name}`; {suggest(str(name), known)}")
    require_distinct("sensor", sensors)
    return tuple(sensors)
