"""What the trace says for and against two tests being equivalent."""

from dataclasses import dataclass

import numpy as np

from .sketch import OPEN, Flags, Floats, Ints, Sketch
from .threads import UNREAD, Threads

CONTEXT_BITS = 5.0  # beyond this, agreements after one and the same move count for less
CONSTANT_DISCOUNT = 0.7


@dataclass
class Evidence:
    """One row for each leaf, one column for each node."""

    leaves: Ints  # as node * actions + action
    apart: Flags
    agreements: Ints
    bits: Floats


def weigh(pairs: Ints, values: Ints, surprise: Floats, count: int) -> tuple[Floats, Floats]:
    """For each pair, the surprise of its agreements, and how varied they are, both in bits."""
    kinds = int(values.max(initial=0)) + 1
    keys, times = np.unique(pairs * kinds + values, return_counts=True)
    total = np.bincount(pairs, minlength=count)
    owner = keys // kinds
    variety = np.bincount(owner, times * np.log2(total[owner] / times), count)
    return np.bincount(pairs, surprise, count), variety + np.log2(total + 1) + total * 0.1


def leaf_evidence(sketch: Sketch, threads: Threads, surprise: Floats) -> Evidence:
    """`surprise[node, value]` is in bits."""
    size = len(sketch)
    leaves = np.flatnonzero(sketch.edges == OPEN)
    roots = threads.valued_roots()
    which, leaf, rows = threads.origins(roots)
    own = threads.value_of(roots[which])
    theirs = threads.values(rows[:, None], np.arange(size))
    sample, node = np.nonzero(theirs != UNREAD)
    pairs = np.searchsorted(leaves, leaf)[sample] * size + node
    apart = np.zeros(len(leaves) * size, bool)
    apart[pairs[theirs[sample, node] != own[sample]]] = True
    alive = ~apart[pairs]
    pairs, sample = pairs[alive], sample[alive]
    each = surprise[leaf[sample] // sketch.actions, own[sample]]
    bits, variety = (x.reshape(-1, size) for x in weigh(pairs, own[sample], each, len(apart)))
    bits = np.where(sketch.constant >= 0, bits * CONSTANT_DISCOUNT, np.minimum(bits, variety))
    agreements = np.bincount(pairs, minlength=len(apart))
    context = threads.move_before(rows[sample], 1) % sketch.actions
    keys, times = np.unique(pairs * sketch.actions + context, return_counts=True)
    owner = keys // sketch.actions
    each = times * bits.ravel()[owner] / agreements[owner]
    bits = np.bincount(
        owner, np.minimum(each, CONTEXT_BITS + (each - CONTEXT_BITS) * 0.3), len(apart)
    ).reshape(-1, size)
    return Evidence(leaves, apart.reshape(-1, size), agreements.reshape(-1, size), bits)


def node_evidence(threads: Threads, first: Ints, second: Ints) -> tuple[Flags, Floats]:
    """Whether each pair of nodes is apart, and if not, its agreements and their variety."""
    apart = np.zeros(len(first), bool)
    pairs, values = [], []
    stop, length = threads.rows, 64
    while stop > 0 and not apart.all():
        rows = np.arange(max(0, stop - length), stop)[:, None]
        live = np.flatnonzero(~apart)
        nodes, place = np.unique([first[live], second[live]], return_inverse=True)
        table = threads.values(rows, nodes)
        x, y = table[:, place[0]], table[:, place[1]]
        both = (x != UNREAD) & (y != UNREAD)
        apart[live] = (both & (x != y)).any(axis=0)
        both[1:] &= ~both[:-1] | (x[1:] != x[:-1])
        row, column = np.nonzero(both & ~apart[live])
        pairs.append(live[column])
        values.append(x[row, column])
        stop, length = stop - length, min(length * 4, max(64, (1 << 22) // len(live)))
    if not pairs:
        return apart, np.zeros(0)
    pair, value = np.concatenate(pairs), np.concatenate(values)
    _, variety = weigh(pair, value, np.zeros(len(pair)), len(first))
    return apart, variety
