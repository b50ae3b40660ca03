"""Boxes that now and then give a wrong reply, or lose an input."""

import random


class Flaky:
    """A `wrong` reply is another of those seen, and stays until the next move."""

    def __init__(self, world, *, wrong=0.0, lost=0.0, seed=0, reset=True):
        self.actions, self.sensors, self.world = world.actions, world.sensors, world
        self._wrong, self._lost, self._rng = wrong, lost, random.Random(f"flaky {seed}")
        self._seen, self._shown = {}, self._truth()
        self.glitches = 0
        if reset:
            self.reset = self._reset

    def _truth(self):
        return tuple(map(self.world.sense, self.sensors))

    def _reset(self):
        self.world.reset()
        self._shown = self._truth()

    def act(self, action):
        if self._rng.random() < self._lost:
            self.glitches += 1
            return
        self.world.act(action)
        self._shown = truth = self._truth()
        self._seen[truth] = None
        if self._rng.random() < self._wrong and len(self._seen) > 1:
            self.glitches += 1
            self._shown = self._rng.choice([other for other in self._seen if other != truth])

    def sense(self, sensor):
        return self._shown[self.sensors.index(sensor)]
