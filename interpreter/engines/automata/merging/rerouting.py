"""Judging edges with hindsight: how well would what followed each have fitted another state?"""

import numpy as np
from numpy.typing import NDArray

from . import tuning
from .growing import Targets
from .walks import Floats, Numbers, Walks


def rerouted(walks: Walks, rare: float) -> Targets:
    """Without twins and rare edges, and with each edge where it fits clearly better."""
    regrets = _regrets(walks)
    heirs = _heirs(walks, regrets)
    kept, edges = np.unique(heirs[walks.targets]), np.arange(len(walks.edges))
    targets, best = heirs[walks.targets], kept[regrets[:, kept].argmin(1)]
    clearly = regrets[edges, best] < regrets[edges, targets] - tuning.CLEARLY
    ends = zip(walks.edges, np.where(clearly, best, targets).tolist(), walks.counts, strict=True)
    return {edge: target for edge, target, count in ends if count >= rare}


def _heirs(walks: Walks, regrets: Floats) -> Numbers:
    """For each state, a busier one that can stand in for it, or else itself."""
    size = len(walks.graph.states)
    losses, entering = np.zeros((size, size)), walks.sources != walks.targets
    np.add.at(losses, walks.targets[entering], regrets[entering])
    worth = tuning.EDGE_COST * np.bincount(walks.sources, minlength=size)
    visits = np.bincount(walks.sources, walks.counts, size)
    heirs, kept = np.arange(size), [] if walks.graph.steps.adrift else [0]
    for state in 1 + np.argsort(-visits[1:], kind="stable"):
        if kept and losses[state, kept].min() <= worth[state]:
            heirs[state] = kept[losses[state, kept].argmin()]
        else:
            kept.append(state)
    return heirs


def _regrets(walks: Walks) -> Floats:
    """By edge and state: the nats that would be lost if the edge led there."""
    surprises, targets = _tables(walks)
    width = surprises.shape[1]
    later = np.zeros((len(walks.columns.order), width), np.float32)  # by session and state
    offsets = np.arange(len(later), dtype=np.int32)[:, None] * width
    totals = np.zeros((len(walks.edges), width))
    for symbols, path in zip(walks.columns.symbols[::-1], walks.paths[::-1], strict=True):
        order = np.argsort(path)
        edges, firsts = np.unique(path[order], return_index=True)
        totals[edges] += np.add.reduceat(later[order], firsts)
        later[: len(path)] = surprises[symbols] + later.take(
            targets[symbols] + offsets[: len(path)]
        )
    regrets = totals[:, :-1] - totals[range(len(totals)), walks.targets, None]
    scaled: Floats = regrets * walks.counts.sum() / sum(map(len, walks.paths))
    return scaled


def _tables(walks: Walks) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """By symbol and state: its surprise, and the next state. The last state knows nothing.

    After an output that a row never had, the walk goes where the row's commonest output leads.
    """
    judge, lost = walks.graph.judge, len(walks.graph.states)
    inputs = np.unique([action for action, _ in walks.graph.steps.pairs], return_inverse=True)[1]
    counts, seen = np.zeros((len(inputs), lost + 1)), np.zeros((inputs.max() + 1, lost + 1))
    counts[walks.symbols, walks.sources] = walks.counts
    np.add.at(seen, inputs, counts)
    usual, order = np.full(seen.shape, lost, np.int32), np.argsort(walks.counts, kind="stable")
    usual[inputs[walks.symbols[order]], walks.sources[order]] = walks.targets[order]
    targets = usual[inputs]
    targets[walks.symbols, walks.sources] = walks.targets
    chances = (counts + np.array(judge.priors)[:, None]) / (seen[inputs] + judge.concentration)
    return -np.log(chances).astype(np.float32), targets
