"""Choosing moves: go where one more observation takes most off the expected error."""

import random
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..distance import WALK
from . import tuning
from .growing import Graph

_Floats = NDArray[np.float64]


class Explorer:
    """A policy by value iteration on a graph, whose rewards fall as it is followed."""

    def __init__(self, graph: Graph, actions: int, rng: random.Random) -> None:
        self._targets, self._actions, self._rng = graph.targets, actions, rng
        pairs, self._states = graph.steps.pairs, len(graph.states)
        # By edge.
        self._rows = np.array([state * actions + pairs[y][0] for state, y in graph.targets], int)
        self._ends = np.array([*graph.targets.values()], int)
        counts = np.array([*map(graph.count, graph.targets)], float)
        self._visits = self._by_row(counts)
        self._chances = counts / self._visits[self._rows]
        # A row's expected error is its spread over the root of its visits.
        self._spread = self._by_row(np.sqrt(self._chances * (1 - self._chances) / (2 * np.pi)))
        self._usage = self._walked()
        self._values = np.zeros(self._states)
        self._plan(WALK)

    def expected_error(self) -> float:
        """What the luck of the counts adds to the distance, and the outputs not yet seen."""
        seen = self._visits + 1
        errors = self._spread / np.sqrt(seen) + tuning.UNSEEN / seen + (seen == 1)
        return float(self._usage @ errors)

    def session(self, move: Callable[[int], int]) -> list[int]:
        """`move` takes an action and gives its symbol."""
        best, spent = self._plan(3)
        rng, symbols, met, idle = self._rng, list[int](), set[int](), 0
        state = 0 if self._targets else None
        while len(symbols) < tuning.SESSION and idle < tuning.IDLE:
            luck = tuning.RANDOM + (1 - tuning.RANDOM) * tuning.AGAIN * (state in met)
            blind = state is None or rng.random() < luck
            action = rng.randrange(self._actions) if blind else best[state or 0]
            symbols.append(move(action))
            if state is not None:
                met.add(state)
                self._visits[state * self._actions + action] += 1
                idle = idle + 1 if spent[state] else 0
                state = self._targets.get((state, symbols[-1]))
        return symbols

    def _by_row(self, values: _Floats) -> _Floats:
        return np.bincount(self._rows, values, self._states * self._actions).astype(float)

    def _walked(self) -> _Floats:
        """The share of each row in uniform walks."""
        here, total = np.eye(1, self._states)[0], np.zeros(self._states)
        for _ in range(WALK):
            total += here
            flow = here[self._rows // self._actions] * self._chances / self._actions
            here = np.bincount(self._ends, flow, self._states).astype(float)
        return np.repeat(total / WALK / self._actions, self._actions)

    def _plan(self, sweeps: int) -> tuple[list[int], list[bool]]:
        """For each state, the best action, and whether a reset is worth far more."""
        seen, weights = self._visits + 2, self._usage + tuning.FLOOR / len(self._usage)
        rewards = weights * (self._spread / seen**1.5 + 1 / seen**2)
        for _ in range(sweeps):
            later = self._by_row(self._chances * self._values[self._ends])
            worth = (rewards + tuning.DISCOUNT * later).reshape(self._states, self._actions)
            self._values = (1 - tuning.RANDOM) * worth.max(1) + tuning.RANDOM * worth.mean(1)
        return worth.argmax(1).tolist(), (self._values < self._values[0] * tuning.SPENT).tolist()
