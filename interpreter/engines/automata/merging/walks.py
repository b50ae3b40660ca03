"""A graph as arrays, with the way of each session through it."""

import numpy as np
from numpy.typing import NDArray

from ....core.graphs import numbered
from .growing import Graph
from .steps import Columns

Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Walks:
    """Edges are numbered. The number after the last stands for any edge that the graph lacks."""

    def __init__(self, graph: Graph, columns: Columns) -> None:
        self.graph, self.columns, self.edges = graph, columns, list(graph.targets)
        self.sources, self.symbols = np.array(self.edges, int).reshape(-1, 2).T
        self.targets = np.array([*graph.targets.values()], int)
        self.counts = np.array([*map(graph.count, self.edges)], float)
        self.rows = np.array(numbered((s, graph.steps.pairs[y][0]) for s, y in self.edges), int)
        self.chances = self.counts / self.by_row(self.counts)
        self.paths = self._paths()  # the edge for each symbol of the columns

    def by_row(self, values: Floats) -> Floats:
        """For each edge, the sum over its row."""
        sums: Floats = np.bincount(self.rows, values).astype(float)[self.rows]
        return sums

    def wrong(self) -> list[int]:
        """The sessions that leave the graph."""
        lost = np.zeros(len(self.columns.order), bool)
        for path in self.paths:
            lost[: len(path)] = path == len(self.edges)
        return sorted(self.columns.order[lost].tolist())

    def _paths(self) -> list[Numbers]:
        lost = len(self.graph.states)
        exits = np.full((lost + 1, len(self.graph.steps.pairs)), len(self.edges))
        exits[self.sources, self.symbols] = range(len(self.edges))
        targets, paths = np.append(self.targets, lost), list[Numbers]()
        for column in self.columns.symbols:
            paths.append(exits[targets[paths[-1][: len(column)]] if paths else 0, column])
        return paths
