"""Which edge to give up when readings contradict the graph."""

import numpy as np

from . import limits, tuning
from .access import AccessWords
from .hypothesis import Edge, Hypothesis
from .propagation import Propagation


def suspects(graph: Hypothesis, threads: Propagation) -> list[Edge]:
    """The edges of the shortest failed path: first those with many failures and few right uses."""
    late, early, failed = threads.checks()
    chosen = np.lexsort((-late, ~failed))[: limits.MOST_CHECKS]
    late, early, failed = late[chosen], early[chosen], failed[chosen]
    pair, edges, rows = threads.paths(late, early)
    # A node that a merge has given a shorter word is learned by that word, whatever defined it.
    assumed = (np.isfinite(graph.support) | ~AccessWords(graph).spelling).take(edges)
    if assumed[failed[pair]].any():
        pair, edges, rows = pair[assumed], edges[assumed], rows[assumed]
    length = np.bincount(pair, minlength=len(failed))
    worst = np.where(failed & (length > 0), length, len(pair) + 1).argmin()
    cost: dict[int, float] = {}
    for edge in edges[pair == worst].tolist():
        uses = np.flatnonzero(edges == edge)
        failures = len(set(pair[uses][failed[pair[uses]]].tolist()))
        alibi = len(set(rows[uses][~failed[pair[uses]]].tolist())) + tuning.LEAST_ALIBI
        cost[edge] = (
            alibi * tuning.STRIKE_FACTOR ** graph.strikes.flat[edge] / failures**tuning.GUILT
        )
    return [divmod(edge, graph.transitions) for edge in sorted(cost, key=cost.__getitem__)]
