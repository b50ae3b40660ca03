"""Giving a graph a small memory, for what is set at one step and shows many steps later.

No single split helps there: every state on the way needs a twin. So each state is cloned, and
Baum-Welch (Baum et al. 1970) finds which edges lead from which clone to which.
"""

from collections.abc import Iterator

import numpy as np

from . import tuning
from .growing import Targets
from .walks import Floats, Numbers, Walks


def split(walks: Walks, rounds: int, rng: np.random.Generator) -> Targets:
    """The edges of the cloned graph. Weights are by clone, next clone and edge."""
    paths, graph, clones = _telling(walks), walks.graph, tuning.CLONES
    if not paths:  # they lie past the horizon
        return graph.targets
    looks = [graph.steps.pairs[symbol][0] in graph.steps.looks for symbol in walks.symbols]
    stay = np.eye(clones)[:, :, None]
    allowed = np.where(looks, stay, 1)
    noise = rng.random((clones, clones, len(graph.steps.pairs)))[..., walks.symbols] ** 3
    moves = _shares(allowed * (noise + rng.random(noise.shape) ** 3 + tuning.STICKY * stay))
    weights = _chances(walks, moves * walks.counts * rng.uniform(0.5, 1, moves[:, :1].shape))
    for _ in range(rounds):
        uses = _expected_uses(weights, paths)
        alike = _shares(_summed(uses, walks.symbols) + tuning.SMOOTH)[..., walks.symbols]
        moves = _shares(allowed * (uses + tuning.ALIKE * alike))
        better = _chances(
            walks, moves * (uses.sum(1, keepdims=True) + tuning.SMOOTH * walks.chances)
        )
        weights = _chances(walks, better * (better / weights) ** tuning.MOMENTUM)
    size = len(graph.states)
    return {
        (state + clone * size, symbol): target + size * to
        for clone, chosen in enumerate(weights.argmax(1).tolist())
        for ((state, symbol), target), to in zip(graph.targets.items(), chosen, strict=True)
    }


def _telling(walks: Walks) -> list[Numbers]:
    """Each path up to its last row with several outputs, since the rest says nothing."""
    lengths = np.zeros(len(walks.columns.order), int)
    for length, path in enumerate(walks.paths, 1):
        lengths[: len(path)][walks.chances[path] < 1] = length
    order = np.argsort(-lengths, kind="stable")
    return [walks.paths[time][order[: (lengths > time).sum()]] for time in range(lengths.max())]


def _expected_uses(weights: Floats, paths: list[Numbers]) -> Floats:
    """The forward-backward algorithm, on all sessions at once."""

    def forward() -> Iterator[tuple[Floats, Floats]]:
        """The chance of each clone given the next one; and of the next, given the steps so far."""
        belief = np.eye(len(weights), 1)
        for path in paths:
            joint = weights.take(path, 2) * belief[:, None, : len(path)]
            belief = joint.sum(0)
            earlier = joint / belief
            belief /= belief.sum(0)
            yield earlier, belief

    filtered, later = list(forward()), np.zeros((len(weights), 0))
    for uses, belief in reversed(filtered):
        belief[:, : later.shape[1]] = later
        uses *= belief
        later = uses.sum(1)
    every = np.concatenate([uses for uses, _ in filtered], 2)
    return _summed(every, np.concatenate(paths), weights.shape[2])


def _summed(values: Floats, groups: Numbers, size: int = 0) -> Floats:
    return np.array([[np.bincount(groups, each, size) for each in row] for row in values])


def _shares(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares


def _chances(walks: Walks, weights: Floats) -> Floats:
    """Scaled so that each row of each clone adds up to 1. None is 0, since they are divided by."""
    weights = weights + 1e-9
    return weights / np.array([walks.by_row(each) for each in weights.sum(1)])[:, None]
