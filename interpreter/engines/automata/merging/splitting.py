"""Giving a graph a small memory, for what is set at one step and shows many steps later.

No single split helps there: every state on the way needs a twin. So each state is cloned, and
Baum-Welch (Baum et al. 1970) finds which edges lead from which clone to which.
"""

import math

import numpy as np

from . import tuning
from .growing import Targets
from .walks import Floats, Numbers, Walks

_UNSCALED = 8  # steps, whose least weights multiply to more than the smallest float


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
    trellis, symbols = _Trellis(paths, len(walks.edges)), len(graph.steps.pairs)
    slots = _slots(walks.symbols, symbols)
    for _ in range(rounds):
        uses = trellis.expected_uses(weights)
        by_symbol = _summed(uses, slots, (clones, clones, symbols))
        alike = _shares(by_symbol + tuning.SMOOTH)[..., walks.symbols]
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


class _Trellis:
    """The forward-backward algorithm, on all sessions at once. Its arrays are made only once."""

    def __init__(self, paths: list[Numbers], edges: int) -> None:
        self._edges, clones = np.concatenate(paths), tuning.CLONES
        self._slots = _slots(self._edges, edges)
        self._moves = moves = np.empty((clones, clones, len(self._edges)))
        self._past, self._future = past, future = np.ones((2, clones, len(self._edges)))
        past[1:, : len(paths[0])] = 0  # a session starts in the first clone
        firsts = np.cumsum([0, *map(len, paths)]).tolist()
        pairs = [  # a step of the sessions that go on, and their next
            (np.s_[..., now : now + len(path)], np.s_[..., then : then + len(path)])
            for now, then, path in zip(firsts, firsts[1:], paths[1:], strict=False)
        ]
        self._steps = [("ijn,in->jn", moves[a], past[a], past[b]) for a, b in pairs]
        self._steps += [("ijn,jn->in", moves[b], future[b], future[a]) for a, b in pairs[::-1]]

    def expected_uses(self, weights: Floats) -> Floats:
        weights.take(self._edges, 2, self._moves, "clip")
        for number, (form, moves, known, found) in enumerate(self._steps):
            np.einsum(form, moves, known, out=found)
            if number % _UNSCALED == _UNSCALED - 1:
                found /= found.sum(0)
        uses = self._moves * self._past[:, None] * self._future
        uses /= uses.sum((0, 1))
        return _summed(uses, self._slots, weights.shape)


def _slots(groups: Numbers, size: int) -> Numbers:
    return (np.arange(tuning.CLONES**2)[:, None] * size + groups).ravel()


def _summed(values: Floats, slots: Numbers, shape: tuple[int, ...]) -> Floats:
    return np.bincount(slots, values.ravel(), math.prod(shape)).reshape(shape).astype(float)


def _shares(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares


def _chances(walks: Walks, weights: Floats) -> Floats:
    """Scaled so that each row of each clone adds up to 1. None is 0, since they are divided by."""
    weights = weights + 1e-9
    return weights / np.array([walks.by_row(each) for each in weights.sum(1)])[:, None]
