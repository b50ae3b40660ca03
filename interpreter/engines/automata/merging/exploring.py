"""Choosing moves: go where one more observation takes most off the expected error."""

import random
from collections.abc import Callable

import numpy as np

from ..distance import WALK
from . import tuning
from .blame import blur
from .growing import Graph
from .walks import Floats, Walks


class Explorer:
    """A policy by value iteration on a graph, whose rewards fall as it is followed."""

    def __init__(self, graph: Graph, actions: int, rng: random.Random) -> None:
        self._targets, self._actions, self._rng = graph.targets, actions, rng
        pairs, self._states = graph.steps.pairs, len(graph.states)
        self._walks = walks = Walks(graph, graph.steps.columns())
        self._rows = np.array([state * actions + pairs[y][0] for state, y in walks.edges], int)
        self._visits = self._by_row(walks.counts)
        # A row's expected error is its spread over the root of its visits.
        self._spread = self._by_row(np.sqrt(walks.chances * (1 - walks.chances) / (2 * np.pi)))
        self._usage = self._walked()
        self._values = np.zeros(self._states)
        self._plan(WALK)

    def expected_error(self) -> float:
        """From the luck of the counts, outputs not yet seen, and states taken for one."""
        seen = self._visits + 1
        errors = self._spread / np.sqrt(seen) + tuning.UNSEEN / seen + (seen == 1)
        return float(self._usage @ np.hypot(errors, self._by_row(blur(self._walks))))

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

    def _by_row(self, values: Floats) -> Floats:
        return np.bincount(self._rows, values, self._states * self._actions).astype(float)

    def _walked(self) -> Floats:
        """The share of each row in uniform walks."""
        here, total = np.eye(1, self._states)[0], np.zeros(self._states)
        for _ in range(WALK):
            total += here
            flow = here[self._rows // self._actions] * self._walks.chances / self._actions
            here = np.bincount(self._walks.targets, flow, self._states).astype(float)
        return np.repeat(total / WALK / self._actions, self._actions)

    def _plan(self, sweeps: int) -> tuple[list[int], list[bool]]:
        """For each state, the best action, and whether a reset is worth far more."""
        seen, weights = self._visits + 2, self._usage + tuning.FLOOR / len(self._usage)
        rewards = weights * (self._spread / seen**1.5 + 1 / seen**2)
        for _ in range(sweeps):
            later = self._by_row(self._walks.chances * self._values[self._walks.targets])
            worth = (rewards + tuning.DISCOUNT * later).reshape(self._states, self._actions)
            self._values = (1 - tuning.RANDOM) * worth.max(1) + tuning.RANDOM * worth.mean(1)
        return worth.argmax(1).tolist(), (self._values < self._values[0] * tuning.SPENT).tolist()
