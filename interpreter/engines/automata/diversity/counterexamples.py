"""Which edge to give up when readings contradict the graph."""

import numpy as np

from . import limits, tuning
from .hypothesis import Edge, Hypothesis
from .propagation import Propagation


def suspects(graph: Hypothesis, threads: Propagation) -> list[Edge]:
    late, early, failed = threads.checks()
    chosen = np.lexsort((-late, ~failed))[: limits.MOST_CHECKS]
    late, early, failed = late[chosen], early[chosen], failed[chosen]
    pair, edges, rows = threads.paths(late, early)
    assumed = np.isfinite(graph.support.ravel()[edges])
    if assumed[failed[pair]].any():
        pair, edges, rows = pair[assumed], edges[assumed], rows[assumed]
    length = np.bincount(pair, minlength=len(failed))
    worst = np.where(failed & (length > 0), length, len(pair) + 1).argmin()
    cost: dict[int, float] = {}
    for edge, row in zip(edges[pair == worst].tolist(), rows[pair == worst], strict=True):
        uses = np.flatnonzero(edges == edge)
        failures = len(set(pair[uses][failed[pair[uses]]].tolist()))
        others = np.unique(rows[uses][~failed[pair[uses]]])
        steps = np.arange(1, len(tuning.ALIBI))
        same = threads.move_before(others[:, None], steps) == threads.move_before(row, steps)
        alibi = np.take(tuning.ALIBI, same.cumprod(1).sum(1)).sum() + tuning.LEAST_ALIBI
        cost[edge] = min(
            cost.get(edge, np.inf),
            alibi * tuning.STRIKE_FACTOR ** graph.strikes.flat[edge] / failures**tuning.GUILT,
        )
    return [divmod(edge, graph.actions) for edge in sorted(cost, key=cost.__getitem__)]
