"""A declared world, running: the black box that a learner is given."""

import copy
import random
from collections.abc import Hashable
from typing import Generic, TypeVar

from ..core.arguments import whole
from ..core.drawable import Drawable
from ..core.dynamics import Declared
from ..core.errors import RunError

World = TypeVar("World", bound=Declared)


class Box(Drawable, Generic[World]):
    """An Environment. `state` is here for players and proofs; no learner reads it."""

    def __init__(self, world: World, seed: int) -> None:
        self.world = world
        self.actions, self.sensors = world.actions, world.sensors
        self._choose = random.Random(whole("seed", seed)).choice
        self._start = world.initial(self._choose)
        self.reset()

    def reset(self) -> None:
        """Back to the same start."""
        self.state = self._start
        self.reward = 0.0  # of the last move
        self.moves: list[str] = []

    def fork(self, seed: int) -> "Box[World]":
        """A second box that stands where this one does."""
        twin = copy.copy(self)
        twin.moves, twin._choose = list(self.moves), random.Random(seed).choice
        return twin

    def act(self, action: str) -> None:
        try:
            self.state, self.reward = self.world.transition(self.state, action, self._choose)
        except RunError as failure:
            failure.moves = [*self.moves, action]
            raise
        self.moves.append(action)

    def sense(self, sensor: str) -> Hashable:
        try:
            return self.world.read(self.state, sensor)
        except RunError as failure:
            failure.moves = list(self.moves)
            raise

    @property
    def stopped(self) -> bool:
        return self.world.stopped(self.state)
