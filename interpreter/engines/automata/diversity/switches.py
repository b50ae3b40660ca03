"""Finding a hidden switch: the paper's problems of anisotropy and of global state variables.

Some actions may flip a hidden bit, such as the axis that a robot faces along. A test is then one
thing in each position, and the number of classes is squared. The bit can be counted from the moves
alone, so it is a control automaton of two states, and each has far fewer tests to learn.
"""

from itertools import combinations

import numpy as np

from ..trace import RESET
from . import limits, tuning
from .control import Control
from .hypothesis import Flags, Hypothesis, Ints
from .propagation import UNREAD, Propagation


def find_switch(graph: Hypothesis, threads: Propagation) -> Control | None:
    """Actions such that some two tests differ only after an odd, or only an even, count of them."""
    rows = np.arange(max(0, threads.rows - limits.MOST_SWITCH_ROWS), threads.rows - 1)
    moves = threads.moves_after(rows)
    sets = _action_sets(graph.transitions)
    flips = sets.T[moves]
    odd = np.logical_xor.accumulate(flips) ^ flips  # by moment and set
    firsts = np.where(np.roll(moves, 1) == RESET, np.arange(len(moves)), 0)
    odd ^= odd[np.maximum.accumulate(firsts)]  # a reset turns it off
    roots = threads.roots(rows[:, None], np.arange(len(graph)))
    values = threads.value_of(roots)
    best, most = None, tuning.ALTERNATIONS
    for x, y in _close_pairs(values):
        (times,) = np.nonzero((values[:, x] != UNREAD) & (values[:, y] != UNREAD))
        # Two threads that stay where they are show nothing new.
        moved = (np.diff(roots[times][:, [x, y]], axis=0, prepend=-1) != 0).any(1)
        times = times[moved]
        differ = values[times, x] != values[times, y]
        if differ.sum() * 2 < most:
            continue
        modes = odd[times[differ]]
        for index in np.flatnonzero((modes == modes[0]).all(0)):
            telling = differ | (odd[times, index] != modes[0, index])
            alternations = int(np.count_nonzero(np.diff(differ[telling])))
            if alternations > most:
                best, most = sets[index].tolist(), alternations
    return best and Control([[state ^ flips for flips in best] for state in (0, 1)])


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
    promise[differ * 2 < tuning.ALTERNATIONS] = 0
    chosen = np.argsort(-promise, axis=None)[
        : min(limits.MOST_CLOSE_PAIRS, np.count_nonzero(promise > 0))
    ]
    pairs: list[list[int]] = np.transpose(np.unravel_index(chosen, promise.shape)).tolist()
    return pairs
