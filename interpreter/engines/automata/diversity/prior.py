"""Where a leaf is likely to lead, going by where the same action's other edges lead."""

import numpy as np

from .sketch import OPEN, Flags, Floats, Ints, Sketch


def prior(sketch: Sketch, leaves: Ints) -> Floats:
    """For each leaf, the odds that it equals each node, against its being a new class."""
    size, actions = sketch.edges.shape
    fixed = sketch.constant >= 0
    node, action = np.nonzero((sketch.edges != OPEN) & ~fixed[:, None])
    target = sketch.edges[node, action]
    arrivals = np.bincount(target * actions + action, minlength=size * actions).reshape(size, -1)

    def rate(hits: Flags, usual: float, chances: Ints | None = None) -> Floats:
        return (np.bincount(action, hits, actions) + usual * 2) / (
            np.bincount(action, chances, actions) + 2
        )

    novel = np.isinf(sketch.support[node, action])
    loop = target == node
    back = (sketch.edges[target] == node[:, None]) & ~loop[:, None]
    plain = ~(novel | loop | fixed[target] | back.any(1))
    shared = arrivals[target, action] > 1
    taken = (arrivals > 0) & ~fixed[:, None]
    free = (arrivals == 0) & ~fixed[:, None]
    by_action = (
        taken * rate(plain & shared, 0.1) / np.maximum(taken.sum(0), 1)
        + free * np.maximum(rate(plain & ~shared, 0.3), 0.1) / np.maximum(free.sum(0), 1)
        + fixed[:, None] * rate(fixed[target], 0.1) / max(fixed.sum(), 1)
    )
    leaf_node, leaf_action = np.divmod(leaves, actions)
    odds: Floats = by_action.T[leaf_action]
    odds[np.arange(len(leaves)), leaf_node] += rate(loop, 0.2)[leaf_action]
    for undone in range(actions):
        chances = arrivals[node, undone] - (sketch.edges[node, undone] == node)
        undoes = rate(back[:, undone], 0.3 / actions, chances)
        odds += (sketch.edges[:, undone] == leaf_node[:, None]) * undoes[leaf_action, None]
    odds /= np.maximum(rate(novel, 0.5), 0.25)[leaf_action, None]
    return odds
