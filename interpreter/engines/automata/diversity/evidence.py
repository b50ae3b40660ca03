"""What the trace says for and against two tests being equivalent."""

import numpy as np
from numpy.typing import ArrayLike

from . import limits, tuning
from .access import AccessWords
from .hypothesis import Flags, Floats, Hypothesis, Ints
from .propagation import UNREAD, Propagation, distinct

CLEAR, DISPUTED, APART = range(3)


class Evidence:
    """Compares each leaf with each node, wherever both are known at one moment.

    After `update`, the public tables have a row for each of `leaves` and a column for each node.
    """

    def __init__(self, graph: Hypothesis, threads: Propagation) -> None:
        self._graph = graph
        self._threads = threads
        self._verdicts = np.zeros((0, 0), np.int8)  # by edge and node
        # A column for each agreement: leaf, node, value, round, whether direct.
        self._agreements = np.zeros((5, 0), np.int64)
        self._next_reread = 0.0
        self._rebuilds = 0

    def update(self, access: AccessWords, surprise: Floats, lossy: bool, now: int) -> None:
        """`surprise[sensor, value]` is in bits."""
        graph, threads = self._graph, self._threads
        self._is_leaf = graph.is_leaf
        self.leaves = np.flatnonzero(self._is_leaf)
        if self._verdicts.shape[1] < len(graph):
            before, self._verdicts = (
                self._verdicts,
                np.zeros((graph.edges.size, len(graph)), np.int8),
            )
            self._verdicts[: len(before), : before.shape[1]] = before
        rebuilt, self._rebuilds = self._rebuilds != threads.rebuilds, threads.rebuilds
        roots = threads.take_newly_valued()
        # Old readings say more as the graph grows, but going through them all again is slow.
        if rebuilt or now >= self._next_reread:
            roots, self._agreements = threads.valued(), self._agreements[:, :0]
            self._next_reread = now + len(roots) * len(graph) // limits.CELLS_PER_MOVE - 10
        self._compare(access, roots, lossy)
        self._weigh(surprise, access.sensor[:, graph.control.ends].ravel())

    def _compare(self, access: AccessWords, roots: Ints, lossy: bool) -> None:
        graph, threads = self._graph, self._threads
        which, leaves, rows = threads.origins(roots)
        own = threads.value_of(roots[which])
        direct = np.full(len(rows), True)
        if lossy:
            direct = _direct(graph, threads, access, rows, leaves)
        verdicts, size = self._verdicts.ravel(), len(graph)
        sample, node = np.divmod(np.flatnonzero(self._verdicts.take(leaves, 0) != APART), size)
        theirs = threads.values(rows.take(sample), node)
        (both,) = (theirs != UNREAD).nonzero()
        sample, node = sample[both], node[both]
        pairs, agree = leaves[sample] * size + node, theirs[both] == own[sample]
        verdicts[pairs[~agree]] = DISPUTED
        verdicts[pairs[~agree & direct[sample]]] = APART
        agree &= verdicts[pairs] != APART
        sample, node = sample[agree], node[agree]
        # Agreements with a constant count once a round, so that each action has had its chance.
        rounds, fixed = np.full(len(node), -1), graph.constant[node] >= 0
        times = rows[sample[fixed]] + threads.start
        rounds[fixed] = [threads.clock.rounds[time] for time in times.tolist()]
        fresh = [leaves[sample], node, own[sample], rounds, direct[sample]]
        agreements = np.concatenate([self._agreements, fresh], axis=1)
        leaf, node, *_, was_direct = agreements
        verdict = verdicts[leaf * size + node]
        counts = (verdict == CLEAR) | (verdict == DISPUTED) & (was_direct > 0)
        self._agreements = agreements.compress(counts & self._is_leaf.take(leaf), axis=1)

    def _weigh(self, surprise: Floats, sensor: Ints) -> None:
        graph, size = self._graph, len(self._graph)
        leaf, node, value, turn, _ = self._agreements
        places = distinct(pair := self.leaves.searchsorted(leaf) * size + node)
        count, pair = len(places), places.searchsorted(pair)
        tries = np.bincount(pair, minlength=count)
        (again,) = (~(novel := turn < 0)).nonzero()
        novel[again[np.unique(turn[again] * count + pair[again], return_index=True)[1]]] = True
        pair, leaf, value = pair[novel], leaf[novel], value[novel]
        bits = _totals(pair, surprise[sensor[leaf], value], count)
        novel_tries, mix = np.bincount(pair, minlength=count), _mix(pair, value, count)
        fixed = graph.constant[places % size] >= 0
        varied = np.minimum(bits, _variety(novel_tries, mix))
        bits = np.where(fixed, bits * tuning.CONSTANT_DISCOUNT, varied)

        verdicts = self._verdicts[self.leaves]
        self.apart: Flags = (verdicts == APART) | ~graph.may_copy[self.leaves % graph.transitions]
        self.bits: Floats = (verdicts == DISPUTED) * -tuning.HEARSAY
        self.bits.flat[places] += bits + tries * tuning.PATIENT
        # Agreements on one value may all be of the same two cells, so they support a merge little.
        self.support: Floats = np.zeros(verdicts.shape)
        self.support.flat[places] = np.where(fixed, novel_tries, np.minimum(novel_tries, 1 + mix))
        self.tries: Ints = np.zeros(verdicts.shape, np.int32)
        self.tries.flat[places] = tries


def _direct(
    graph: Hypothesis, threads: Propagation, access: AccessWords, rows: Ints, leaves: Ints
) -> Flags:
    """Which samples were read by their node's own word, and so rest on no doubtful merge."""
    direct = np.zeros(len(rows), bool)
    which = np.arange(len(rows))
    nodes, moves = np.divmod(leaves, graph.transitions)
    while len(which):
        rows, places = rows + 1, nodes * graph.control.states + graph.control.ends[moves]
        deep, moves = access.depth.take(places) > 0, access.first_move.take(places)
        direct[which[~deep]] = True
        going = deep & (rows < threads.rows - 1)
        going[going] = threads.moves_after(rows[going]) == moves[going]
        which, rows, moves = which[going], rows[going], moves[going]
        nodes = access.parent.take(places[going])
    return direct


def _totals(groups: Ints, weights: ArrayLike, count: int) -> Floats:
    return np.bincount(groups, weights, count).astype(float)


def _mix(pairs: Ints, values: Ints, count: int) -> Floats:
    """For each pair, the entropy of the values that it agreed on, times their number."""
    kinds = int(values.max(initial=0)) + 1
    keys, times = np.unique(pairs * kinds + values, return_counts=True)
    total, owner = np.bincount(pairs, minlength=count), keys // kinds
    return _totals(owner, times * np.log2(total[owner] / times), count)


def _variety(agreements: Ints, mix: Floats) -> Floats:
    """The bits that agreements are worth if only their own mix of values is expected."""
    bits: Floats = mix + np.log2(agreements + 1) + agreements * tuning.SAMENESS_BITS
    return bits


def node_evidence(
    threads: Propagation, moments: Ints, first: Ints, second: Ints
) -> tuple[Flags, Floats]:
    """Whether each pair of nodes is apart, and if not, its agreements and their variety."""
    apart = np.zeros(len(first), bool)
    pairs, values = [], []
    stop, length = len(moments), 64
    while stop > 0 and not apart.all():
        rows = moments[max(0, stop - length) : stop, None]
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
        return apart, np.zeros(len(first))
    pair, value = np.concatenate(pairs), np.concatenate(values)
    return apart, _variety(np.bincount(pair, minlength=len(first)), _mix(pair, value, len(first)))
