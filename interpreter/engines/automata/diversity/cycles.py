"""Long cycles of tests, each found in one run by the periodicity of section 2.5.

Growing a cycle one test at a time takes a number of moves that is quadratic in its length.
"""

import random
from typing import NamedTuple

from . import tuning
from .hypothesis import OPEN, Hypothesis
from .prober import Prober


class Cycle(NamedTuple):
    """Doing the action so many times leaves the sensor as it was."""

    length: int
    action: int
    sensor: int


class CycleSearch:
    def __init__(self, probe: Prober, rng: random.Random) -> None:
        self._probe, self._rng = probe, rng
        self._actions = range(len(probe.trace.actions))
        self._sensors = range(len(probe.trace.sensors))
        self._known: set[int] = set()  # actions whose cycles have all been seen
        self._longest = 0
        self.due = tuning.FIRST_CYCLE_SEARCH

    def longer_cycle(self, graph: Hypothesis) -> Cycle | None:
        """Repeat each action that may hide a cycle much longer than any found before."""
        trace = self._probe.trace
        began, found = trace.now, []
        actions = [a for a in self._actions if a not in self._known and not _closed(graph, a)]
        if self._longest > max(len(graph) / 2, tuning.LONG_ENOUGH):
            actions = []
        most_stir = min(began // 4, tuning.STIR_PER_NODE * len(graph))
        stir = most_stir * graph.lossy
        for action in self._rng.sample(actions, len(actions)):
            if trace.now > 4 * began:
                break
            self._stir(stir)
            texts = self._repeat(action, min(began, graph.capacity))
            lengths = [_whole_period(text) for text in texts]
            found += [Cycle(length, action, sensor) for sensor, length in enumerate(lengths)]
            if min(lengths) > 1:
                self._known.add(action)
            # An action that loses information leaves the world dull, and all tests alike.
            stir = 0 if all(lengths) else min(2 * len(texts[0]), most_stir)
        least = max(tuning.SHORTEST_CYCLE, 1.5 * self._longest)
        long = [cycle for cycle in found if cycle.length >= least]
        cycle = max(long) if long and self._holds(max(long)) else None
        self._longest = cycle.length if cycle else self._longest
        self.due = 2 * trace.now
        return cycle

    def _holds(self, cycle: Cycle) -> bool:
        """Try it in another state, as the first may have had a symmetry of its own."""
        self._stir(tuning.OVERLAP // 2)
        readings = []
        for _ in range(cycle.length + tuning.OVERLAP):
            self._probe.act(cycle.action)
            readings.append(self._probe.sense(cycle.sensor))
        if readings[: tuning.OVERLAP] == readings[-tuning.OVERLAP :]:
            return True
        self._known.discard(cycle.action)
        return False

    def _repeat(self, action: int, most_moves: int) -> list[str]:
        """Each sensor's readings until all come round; as text, so that `rfind` can match them."""
        texts = [""] * len(self._sensors)
        while True:
            for sensor in self._sensors:
                texts[sensor] += chr(self._probe.sense(sensor) % 0x110000)
            if len(texts[0]) >= most_moves or all(map(_period, texts)):
                return texts
            self._probe.act(action)

    def _stir(self, moves: int) -> None:
        for action in self._rng.choices(self._actions, k=moves):
            self._probe.act(action)


def longest_cycle(graph: Hypothesis) -> tuple[int, list[int]] | None:
    """The action and the nodes of the graph's longest cycle through a sensor, if it is long."""
    cycles = [
        (action, nodes)
        for action in range(graph.transitions)
        for sensor in range(graph.sensors)
        if graph.edges[(nodes := _orbit(graph, action, sensor))[-1], action] == sensor
        and len(nodes) >= tuning.SHORTEST_CYCLE
    ]
    return max(cycles, key=lambda cycle: len(cycle[1]), default=None)


def _orbit(graph: Hypothesis, action: int, node: int) -> list[int]:
    """The nodes that repeating the action reads, as far as the graph goes."""
    nodes: dict[int, None] = {}
    while node != OPEN and node not in nodes:
        nodes[node] = None
        node = graph.edges.item(node, action)
    return list(nodes)


def _closed(graph: Hypothesis, action: int) -> bool:
    """Whether well-tried edges already say what repeating the action shows."""
    orbits = (_orbit(graph, action, sensor) for sensor in range(graph.sensors))
    return all(graph.support[nodes, action].min() >= tuning.WELL_TRIED for nodes in orbits)


def _period(text: str) -> int:
    """How long ago the text last ended as it does now; 0 if it never did."""
    overlap = max(tuning.OVERLAP, len(text) // 3)
    start = text.rfind(text[-overlap:], 0, len(text) - 1)
    return 0 if start < 0 else len(text) - overlap - start


def _whole_period(text: str) -> int:
    """The period, if the text has it from its start; else 0."""
    period = _period(text)
    return period if text[period:] == text[:-period] else 0
