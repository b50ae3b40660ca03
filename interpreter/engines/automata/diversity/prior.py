"""Where a leaf is likely to lead, going by where the same action's other edges lead."""

import numpy as np

from . import limits, tuning
from .hypothesis import OPEN, Flags, Floats, Hypothesis, Ints


def prior(graph: Hypothesis, sensor: Ints, leaves: Ints) -> Floats:
    """For each leaf, the odds that it equals each node, against its being a new class."""
    return _by_kind(graph, sensor, leaves) + _by_rule(graph, leaves)


def _by_kind(graph: Hypothesis, sensor: Ints, leaves: Ints) -> Floats:
    """An action may tend to overwrite with constants, to copy, or to permute."""
    size, actions = graph.edges.shape
    fixed = graph.constant >= 0
    node, action = np.nonzero((graph.edges != OPEN) & ~fixed[:, None])
    target = graph.edges[node, action]
    arrivals = np.bincount(target * actions + action, minlength=size * actions).reshape(size, -1)

    def rate(hits: Flags, usual: float) -> Floats:
        return (np.bincount(action, hits, actions) + usual * 2) / (
            np.bincount(action, None, actions) + 2
        )

    novel = np.isinf(graph.support[node, action])
    local = (target == node) | (graph.edges[target] == node[:, None]).any(1)
    plain = ~(novel | local | fixed[target])
    shared = arrivals[target, action] > 1
    taken = (arrivals > 0) & ~fixed[:, None]
    free = (arrivals == 0) & ~fixed[:, None]
    by_action = (
        taken * rate(plain & shared, 0.1) / np.maximum(taken.sum(0), 1)
        + free * np.maximum(rate(plain & ~shared, 0.3), 0.1) / np.maximum(free.sum(0), 1)
        + fixed[:, None] * rate(fixed[target], 0.1) / max(fixed.sum(), 1)
    ) / np.maximum(rate(novel, 0.5), 0.25)
    odds: Floats = by_action.T[leaves % actions]
    crossing = ((sensor[target] != sensor[node])[plain].sum() + 1) / (plain.sum() + 2)
    odds[(sensor != sensor[leaves // actions, None]) & ~fixed] *= min(1, 2 * crossing)
    return odds


def _by_rule(graph: Hypothesis, leaves: Ints) -> Floats:
    """Actions often obey rules everywhere: one undoes another, two commute, one changes little.

    A rule says: go back along one edge or none, then forward along up to two. Its odds for an
    action are its hits against its misses among the edges that are settled.
    """
    size, actions = graph.edges.shape
    ends, uses, simple = _walks(graph)
    staying = ends == np.arange(size)[:, None]
    nodes, of_leaf = np.divmod(leaves, actions)
    # The tables are by action, node and rule, for the actions that still have leaves.
    wanted = np.flatnonzero(np.bincount(of_leaf))
    targets, action = graph.edges.T[wanted, :, None], wanted.astype(np.int16)[:, None, None]
    applies = (ends != OPEN) & (targets != OPEN) & (graph.constant < 0)[:, None]
    applies &= (uses[0] != action) & (uses[1] != action)
    hit = ends.astype(np.int16) == targets.astype(np.int16)
    away, home = (
        ((where & hit).sum(1, np.int16) + simple)
        / ((where & ~hit).sum(1, np.int16) + tuning.SCEPTICISM)
        for where in (applies & ~staying, applies & staying)
    )
    rows = wanted.searchsorted(of_leaf)
    odds = np.zeros((len(leaves), size + 1))
    places = np.arange(len(leaves))[:, None] * (size + 1) + ends[nodes] % (size + 1)
    np.maximum.at(
        odds.ravel(), places.ravel(), np.where(staying[nodes], home[rows], away[rows]).ravel()
    )
    return odds[:, :size]


def _walks(graph: Hypothesis) -> tuple[Ints, Ints, Floats]:
    """By node and rule: where the walk ends, and which of the node's own edges each step takes."""
    size, actions = graph.edges.shape
    nodes = np.arange(size)
    edges = np.vstack([graph.edges, np.full(actions, OPEN)])
    starts = np.full((size + 1, actions + 1), OPEN)
    source, action = np.nonzero(graph.edges != nodes[:, None])
    starts[graph.edges[source, action], action + 1] = source
    starts[:size, 0] = nodes
    ends = [starts[:size]]
    uses = [np.full((2, *ends[0].shape), OPEN, np.int16)]
    for step in range(2):
        if ends[-1].shape[1] * actions > limits.MOST_RULES:
            break
        used = uses[-1].repeat(actions, axis=2)
        at_home = (ends[-1] == nodes[:, None])[:, :, None]
        used[step] = np.where(at_home, np.arange(actions), OPEN).reshape(size, -1)
        uses.append(used)
        ends.append(edges[ends[-1]].reshape(size, -1))
    simple = np.zeros(sum(end.shape[1] for end in ends))
    simple[0], simple[1 : actions + 1] = 0.8, 1.2 / actions
    return np.hstack(ends), np.concatenate(uses, axis=2), simple
