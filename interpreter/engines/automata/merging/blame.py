"""The edges soon after which a row's outputs are not its usual ones."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

import numpy as np
from numpy.typing import NDArray

from ....core.graphs import numbered
from . import tuning
from .growing import Edge, Graph
from .steps import END

Blame = dict[tuple[Edge, ...], float]  # edges into one state, and the evidence against them
_Numbers = NDArray[np.int64]


def blame_of(graph: Graph) -> Blame:
    """For each edge alone, and for those that enter a state with the same output."""
    edges, pairs = list(graph.targets), graph.steps.pairs
    rows = np.array(numbered((state, pairs[symbol][0]) for state, symbol in edges))
    if not edges or rows.max() + 1 == len(edges):
        return {}
    path = np.fromiter(_path(graph, edges), np.int64)
    places = np.flatnonzero((path != END) & (np.bincount(rows)[rows[path]] > 1))
    counts = np.array([*map(graph.count, edges)])
    chances = counts / np.bincount(rows, counts)[rows]
    entrances = ((graph.targets[edge], pairs[edge[1]][1]) for edge in edges)
    blame: Blame = {}
    for causes, reach in (numbered(entrances), 1), (range(len(edges)), graph.judge.depth):
        members: dict[Hashable, list[Edge]] = defaultdict(list)
        for cause, edge in zip(causes, edges, strict=True):
            members[cause].append(edge)
        worst, cause_of = np.zeros(len(members)), np.array(causes)
        for earlier, later in _pairs(path, places, reach):
            np.maximum.at(worst, *_surprises(cause_of[earlier], later, rows, chances))
        blame |= {tuple(members[n]): worst[n] for n in np.flatnonzero(worst > tuning.SUSPECT)}
    return blame


def _pairs(path: _Numbers, places: _Numbers, reach: int) -> Iterator[tuple[_Numbers, _Numbers]]:
    """For each distance, the edges that far before the places, and the edges at them."""
    later = path[places]
    for _ in range(reach):
        inside = path[places - 1] != END
        places, later = places[inside] - 1, later[inside]
        yield path[places], later


def _surprises(
    causes: _Numbers, edges: _Numbers, rows: _Numbers, chances: NDArray[np.float64]
) -> tuple[_Numbers, NDArray[np.float64]]:
    """A G-test for each cause and row: do the row's edges keep their chances after the cause?"""
    size = len(rows)
    keys, seen = np.unique(causes * size + edges, return_counts=True)
    cause, edge = np.divmod(keys, size)
    groups, group = np.unique(cause * size + rows[edge], return_inverse=True)
    expected = np.bincount(group, seen)[group] * chances[edge]
    surprise = np.bincount(group, seen * np.log(seen / expected))
    return groups // size, surprise - (np.bincount(rows)[groups % size] - 1) / 2


def _path(graph: Graph, edges: list[Edge]) -> Iterator[int]:
    """The number of the edge at each place."""
    exits = [{END: (END, 0)} for _ in graph.states]
    for number, edge in enumerate(edges):
        exits[edge[0]][edge[1]] = number, graph.targets[edge]
    state = 0
    for symbol in graph.steps.symbols:
        number, state = exits[state][symbol]
        yield number
