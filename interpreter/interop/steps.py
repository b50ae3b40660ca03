"""A system with `step(input)` and `reset()`, or an AALpy `SUL`, as a black box."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from ..core.errors import InputError
from ..core.readings import frozen


def takes_steps(system: object) -> bool:
    return hasattr(system, "step") and not hasattr(system, "act") and not hasattr(system, "sensors")


class StepBox:
    """Each input is named by its text, and the one sensor is what the last step returned."""

    sensors = ("output",)

    def __init__(self, system: Any, inputs: Iterable[Any] | None) -> None:
        if inputs is None and hasattr(system, "action_space"):
            raise InputError("to learn a Gymnasium environment, give worldsdsl.GymBox(env)")
        if inputs is None or isinstance(inputs, str):
            raise InputError("a system with `step` needs inputs, the list of what it can be given")
        inputs = list(inputs)
        if twice := [name for name, count in Counter(map(str, inputs)).items() if count > 1]:
            raise InputError(f"two inputs are both written {twice[0]!r}")
        self._system, self._inputs = system, {str(each): each for each in inputs}
        self.actions = tuple(self._inputs)
        self._output: Hashable = None
        self._is_sul, self._begun = hasattr(system, "pre") and hasattr(system, "post"), False
        if self._is_sul or hasattr(system, "reset"):
            self.reset = self._reset

    def act(self, action: str, /) -> None:
        if self._is_sul and not self._begun:
            self._reset()
        self._output = frozen(self._system.step(self._inputs[action]))

    def sense(self, sensor: str, /) -> Hashable:
        return self._output

    def close(self) -> None:
        """A SUL's every `pre` is owed a `post`."""
        if self._begun:
            self._begun = False
            self._system.post()

    def _reset(self) -> None:
        self._output = None
        if not self._is_sul:
            self._system.reset()
            return
        self.close()
        self._system.pre()
        self._begun = True
