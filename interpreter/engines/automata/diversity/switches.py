"""Finding a hidden switch: the paper's problems of anisotropy and of global state variables.

Some actions may flip a hidden bit, such as the axis that a robot faces along. A test is then one
thing in each position, and the number of classes is squared. The bit can be counted from the moves
alone, so it is a control automaton of two states, and each has far fewer tests to learn.
"""

import random
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..trace import RESET
from . import limits, tuning
from .access import AccessWords
from .control import Control
from .hypothesis import Flags, Hypothesis, Ints
from .prober import Prober
from .propagation import UNREAD, Propagation


class _Hunch(NamedTuple):
    """The two nodes differed only after an odd, or only an even, count of the actions that flip."""

    alternations: int  # between differing at such a count, and agreeing at another
    pair: list[int]
    flips: list[bool]


def find_switch(
    graph: Hypothesis, threads: Propagation, probe: Prober, rng: random.Random
) -> Control | None:
    """Nodes that once differed are seldom compared again, so the best hunch is tried on the box."""
    hunch, before, access = _best_hunch(graph, threads), tuning.HUNCH, AccessWords(graph)
    while before < hunch.alternations <= tuning.ALTERNATIONS:
        near, far = sorted(hunch.pair, key=access.depth.item)
        for _ in range(tuning.TRIALS):
            stir = rng.choices(range(graph.transitions), k=rng.randint(1, tuning.LONGEST_PREFIX))
            _, way = access.preparation(near, (graph.constant >= 0).tolist(), rng)
            for action in *stir, *way, *access.words.get(far, ()):
                probe.act(action)
                for sensor in range(graph.sensors):
                    probe.sense(sensor)
        threads.catch_up()
        before, hunch = hunch.alternations, _best_hunch(graph, threads, hunch.pair)
    if hunch.alternations <= tuning.ALTERNATIONS:
        return None
    return Control([[state ^ flips for flips in hunch.flips] for state in (0, 1)])


def _best_hunch(graph: Hypothesis, threads: Propagation, pair: list[int] | None = None) -> _Hunch:
    rows = np.arange(max(0, threads.rows - limits.MOST_SWITCH_ROWS), threads.rows - 1)
    moves = threads.moves_after(rows)
    sets = _action_sets(graph.transitions)
    flips = sets.T[moves]
    odd = np.logical_xor.accumulate(flips) ^ flips  # by moment and set
    firsts = np.where(np.roll(moves, 1) == RESET, np.arange(len(moves)), 0)
    odd ^= odd[np.maximum.accumulate(firsts)]  # a reset turns it off
    roots = threads.roots(rows[:, None], np.arange(len(graph)))
    values = threads.value_of(roots)
    best = _Hunch(0, [], [])
    for x, y in [pair] if pair else _close_pairs(values):
        (times,) = np.nonzero((values[:, x] != UNREAD) & (values[:, y] != UNREAD))
        # Two threads that stay where they are show nothing new.
        moved = (np.diff(roots[times][:, [x, y]], axis=0, prepend=-1) != 0).any(1)
        times = times[moved]
        differ = values[times, x] != values[times, y]
        if differ.sum() * 2 <= best.alternations:
            continue
        modes = odd[times[differ]]
        for index in np.flatnonzero((modes == modes[0]).all(0)):
            telling = differ | (odd[times, index] != modes[0, index])
            alternations = int(np.count_nonzero(np.diff(differ[telling])))
            if alternations > best.alternations:
                best = _Hunch(alternations, [x, y], sets[index].tolist())
    return best


def _action_sets(actions: int) -> Flags:
    """Smallest first."""
    sets: list[tuple[int, ...]] = []
    for size in range(1, actions + 1):
        if len(sets) * actions > limits.MOST_ACTION_SETS:
            break
        sets += combinations(range(actions), size)
    return np.array([[action in chosen for action in range(actions)] for chosen in sets])


def _together(flags: Flags) -> Ints:
    """For each two columns, the rows in which both hold. A matrix product would wake all cores."""
    bits = np.packbits(flags.T, axis=1)
    return np.array([np.bitwise_count(bits & row).sum(1) for row in bits], np.intp)


def _close_pairs(values: Ints) -> list[list[int]]:
    """Nodes that often differ, yet agree more often than chance would have it."""
    agree = np.zeros((values.shape[1],) * 2)
    seen = np.flatnonzero(np.bincount(values.ravel() + 1)[1:])[:16]
    for value in seen:
        agree += _together(values == value)
    differ = _together(values != UNREAD) - agree
    promise = np.triu(
        np.minimum(agree - differ / max(len(seen) - 1, 1), differ) / np.sqrt(agree + differ + 1), 1
    )
    promise[differ * 2 < tuning.HUNCH] = 0
    chosen = np.argsort(-promise, axis=None)[
        : min(limits.MOST_CLOSE_PAIRS, np.count_nonzero(promise > 0))
    ]
    pairs: list[list[int]] = np.transpose(np.unravel_index(chosen, promise.shape)).tolist()
    return pairs
