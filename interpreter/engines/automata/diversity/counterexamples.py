"""Which edge to give up when readings contradict the graph."""

import numpy as np

from .hypothesis import Edge, Hypothesis
from .propagation import Propagation

ALIBI = np.array([0.05, 0.25, 0.5, 0.75, 1.0])
MOST_CHECKS = 4000


def suspects(graph: Hypothesis, threads: Propagation) -> list[Edge]:
    late, early, failed = threads.checks()
    chosen = np.lexsort((-late, ~failed))[:MOST_CHECKS]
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
        steps = np.arange(1, len(ALIBI))
        same = threads.move_before(others[:, None], steps) == threads.move_before(row, steps)
        alibi = ALIBI[same.cumprod(1).sum(1)].sum() + 0.1
        cost[edge] = min(
            cost.get(edge, np.inf), alibi * 3.0 ** graph.strikes.flat[edge] / failures**1.5
        )
    return [divmod(edge, graph.actions) for edge in sorted(cost, key=cost.__getitem__)]
