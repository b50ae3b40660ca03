"""Section 2.1's first kind of test, which predicts one sensation and is true or false."""

from collections.abc import Hashable, Iterable, Mapping

from ....core.environment import Environment


class Sensations:
    """Figure 2's lights: a sensor such as `colour=red` for each value that a sensor can show."""

    def __init__(self, box: Environment, values: Mapping[str, Iterable[Hashable]]) -> None:
        self._lights = {f"{s}={value}": (s, value) for s in values for value in values[s]}
        self._box = box
        self.actions = box.actions
        self.sensors = tuple(self._lights)

    def act(self, action: str, /) -> None:
        self._box.act(action)

    def sense(self, light: str, /) -> bool:
        sensor, value = self._lights[light]
        return self._box.sense(sensor) == value
