"""Where the chances of a row depend on an earlier edge, which shows that a state is missing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ....core.graphs import numbered
from . import tuning
from .growing import Edge
from .walks import Floats, Numbers, Walks

Blame = dict[tuple[Edge, ...], float]  # edges into one state, and the evidence against them


def blame_of(walks: Walks) -> Blame:
    """For each edge alone, and for those that enter a state with the same output."""
    edges, graph = walks.edges, walks.graph
    entrances = ((graph.targets[edge], graph.steps.pairs[edge[1]][1]) for edge in edges)
    blame: Blame = {}
    for causes, reach in (numbered(entrances), 1), (range(len(edges)), tuning.DEPTH):
        members = defaultdict(list)
        for cause, edge in zip(causes, edges, strict=True):
            members[cause].append(edge)
        worst = np.zeros(len(members))
        for blamed, _, surprise in _surprises(walks, np.array(causes), reach):
            np.maximum.at(worst, blamed, surprise)
        blame |= {tuple(members[n]): nats for n, nats in enumerate(worst) if nats > tuning.SUSPECT}
    return blame


def blur(walks: Walks) -> Floats:
    """By edge, its share of the error that its row has from taking several states for one.

    Pinsker's inequality turns what an earlier edge tells of the output into a distance.
    """
    widths = np.bincount(walks.rows)
    told = np.zeros(len(widths))  # nats
    for _, rows, surprise in _surprises(walks, np.arange(len(walks.edges)), tuning.DEPTH):
        total = np.bincount(rows, surprise, len(widths))
        luck = np.sqrt(np.bincount(rows, minlength=len(widths)) * (widths - 1) / 2)
        told = np.maximum(told, total * (total > tuning.SUSPECT * (luck + 1)))
    bound = np.sqrt(told[walks.rows] / walks.by_row(walks.counts) / 2)
    most = walks.by_row(walks.chances * (1 - walks.chances))  # if the state fixed the output
    shares: Floats = np.minimum(bound, most) * walks.chances
    return shares


def _surprises(
    walks: Walks, causes: Numbers, reach: int
) -> Iterator[tuple[Numbers, Numbers, Floats]]:
    """At each distance, a G-test for each cause and row: does the row keep its chances after it?

    `causes` are by edge. Gives causes, rows, and the nats beyond those that luck would give.
    """
    paths, rows, size = walks.paths, walks.rows, len(walks.edges)
    telling = [np.flatnonzero(walks.chances[path] < 1) for path in paths]
    for distance in range(1, min(reach + 1, len(paths))):
        earlier, later = (
            np.concatenate([*map(np.take, paths[shift:], telling[distance:])])
            for shift in (0, distance)
        )
        keys, seen = np.unique(causes[earlier] * size + later, return_counts=True)
        cause, edge = np.divmod(keys, size)
        groups, group = np.unique(cause * size + rows[edge], return_inverse=True)
        expected = np.bincount(group, seen)[group] * walks.chances[edge]
        cause, row = np.divmod(groups, size)
        surprise = np.bincount(group, seen * np.log(seen / expected))
        yield cause, row, surprise - (np.bincount(rows)[row] - 1) / 2
