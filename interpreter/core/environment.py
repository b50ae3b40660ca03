"""The black box: buttons to press and sensors to read."""

from collections.abc import Hashable, Sequence
from typing import Protocol, runtime_checkable


class Environment(Protocol):
    """Any object of this shape can be learned."""

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def sensors(self) -> Sequence[str]: ...

    def act(self, action: str, /) -> None: ...

    def sense(self, sensor: str, /) -> Hashable: ...


@runtime_checkable
class Resettable(Protocol):
    """A box that can be put back where it started."""

    def reset(self) -> None: ...
