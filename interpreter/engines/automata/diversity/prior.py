"""Where a leaf is likely to lead, going by where the same action's other edges lead."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from . import limits, tuning
from .control import Control
from .hypothesis import OPEN, Flags, Floats, Hypothesis, Ints

STAY = -1  # in place of a step of a rule


def prior(graph: Hypothesis, sensor: Ints, leaves: Ints) -> Floats:
    """For each leaf, the odds that it equals each node, against its being a new class."""
    return _by_kind(graph, sensor, leaves) + _by_rule(graph, leaves)


def _by_kind(graph: Hypothesis, sensor: Ints, leaves: Ints) -> Floats:
    """An action may tend to overwrite with constants, to copy, or to permute."""
    control, (size, count) = graph.control, graph.edges.shape
    fixed = graph.constant >= 0
    fixed[: control.inputs] = True
    node, move = np.nonzero((graph.edges != OPEN) & ~fixed[:, None])
    target, start, end = graph.edges[node, move], control.starts[move], control.ends[move]
    arrivals = np.bincount(target * count + move, minlength=size * count).reshape(size, -1)
    action = control.action[move]
    settled = np.bincount(action, None, control.actions) + 2

    def rate(hits: Flags, usual: float) -> Floats:
        rates: Floats = (np.bincount(action, hits, control.actions) + usual * 2) / settled
        return rates[control.action]

    novel = np.isinf(graph.support[node, move])
    reverse = graph.edges[target] == node[:, None]
    reverse &= (control.ends == start[:, None]) & (control.starts == end[:, None])
    local = (node == target) & (start == end) | reverse.any(1) & ~fixed[target]
    plain = ~(novel | local | fixed[target])
    shared = arrivals[target, move] > 1
    taken = (arrivals > 0) & ~fixed[:, None]
    free = (arrivals == 0) & ~fixed[:, None] & graph.exists[:, control.starts]
    by_move = (
        taken * rate(plain & shared, 0.1) / np.maximum(taken.sum(0), 1)
        + free * np.maximum(rate(plain & ~shared, 0.3), 0.1) / np.maximum(free.sum(0), 1)
        + fixed[:, None] * rate(fixed[target], 0.1) / max(fixed.sum(), 1)
    ) / np.maximum(rate(novel, 0.5), 0.25)
    nodes, moves = np.divmod(leaves, count)
    odds: Floats = by_move.T[moves]
    crossing = ((sensor[target, start] != sensor[node, end])[plain].sum() + 1) / (plain.sum() + 2)
    own = sensor[nodes, control.ends[moves], None]
    odds[(sensor.T[control.starts[moves]] != own) & ~fixed] *= min(1, 2 * crossing)
    return odds


class Rules(NamedTuple):
    """Each is a walk through the graph that has the same ends, in control, as a transition."""

    transition: Ints
    steps: Ints  # back along one edge, and forward along two
    simple: Floats  # the hits that it starts with


def _by_rule(graph: Hypothesis, leaves: Ints) -> Floats:
    """Actions often obey rules everywhere: one undoes another, two commute, one changes little.

    A rule says: go back along one edge or none, then forward along up to two. Its odds for a
    transition are its hits against its misses among the edges that are settled.
    """
    control, (size, count) = graph.control, graph.edges.shape
    rules, row = _rules(control), np.full((size, count), len(leaves))
    row.flat[leaves] = np.arange(len(leaves))
    (wanted,) = (row.min(0) < len(leaves)).take(rules.transition).nonzero()
    move, (back, first, second) = rules.transition.take(wanted), rules.steps.take(wanted, 1)
    # By node and transition. The last row serves OPEN, and the last column STAY.
    nodes = np.arange(size)[:, None]
    forward = np.full((size + 1, count + 1), OPEN)
    forward[:-1, -1:] = nodes
    backward = forward.copy()
    forward[:-1, :-1] = graph.edges
    loops: Flags = control.starts == control.ends
    source, by = np.nonzero((graph.edges != nodes) | ~loops)
    backward[graph.edges[source, by], by] = source
    # The tables are by node and rule. No edge may vouch for itself.
    nodes = nodes[graph.constant < 0]
    ends, targets, row = (table.take(nodes[:, 0], 0) for table in (backward, forward, row))
    ends, targets = ends.take(back, 1), targets.take(move, 1)
    applies = targets != OPEN
    for step in first, second:
        applies &= (ends != nodes) | (step != move)
        ends = forward.take(ends * (count + 1) + step % (count + 1))
    applies &= ends != OPEN
    staying, hit = (ends == nodes) & loops.take(move), ends == targets
    kinds = np.array([applies & ~staying, applies & staying])
    hits, uses = (kinds & hit).sum(1, np.int16), kinds.sum(1, np.int16)
    away, home = (hits + rules.simple.take(wanted)) / (uses - hits + tuning.SCEPTICISM)
    odds = np.zeros((len(leaves) + 1, size + 1))
    places = row.take(move, 1) * (size + 1) + ends
    np.maximum.at(odds.ravel(), places.ravel(), np.where(staying, home, away).ravel())
    return odds[:-1, :-1]


@lru_cache(1)
def _rules(control: Control) -> Rules:
    starts, ends = control.starts.tolist(), control.ends.tolist()
    found: list[tuple[int, ...]] = []
    for state, entries in enumerate(control.entries):
        exits = range(control.transitions)[control.exits(state)]
        level: list[tuple[int, tuple[int, ...]]] = [(state, (STAY,))]  # where each ends, its steps
        level += [(ends[back], (back,)) for back in exits]
        walks = level.copy()
        for _ in range(2):
            level = [(starts[n], (*steps, n)) for at, steps in level for n in control.entries[at]]
            if len(level) > limits.MOST_RULES * control.states:
                break
            walks += level
        for move in entries:
            found += [(move, *steps, STAY, STAY)[:4] for at, steps in walks if at == starts[move]]
    table = np.array(found).reshape(-1, 4).T
    plain = table[2] == STAY
    return Rules(
        table[0], table[1:], plain * np.where(table[1] == STAY, 0.8, 1.2 / control.actions)
    )
