"""What experiments would tell, found by playing them all at once on the hypothesis."""

from itertools import chain, zip_longest

import numpy as np

from . import tuning
from .confirmation import Confirmation
from .hypothesis import OPEN, Flags, Floats, Ints, Word
from .merging import Merger
from .propagation import UNREAD


class Lookahead:
    """Holds from one review to the next.

    A cell is a node at one step of one word. It counts if its value flows on into a reading, and
    then it is worth what the edge that filled it stands to learn. A leaf's question is settled
    by the share `beforehand[leaf, node]` if the node is known just before, and by the share
    `on_the_way[leaf]` in any case. The planner may change `interest` in place.
    """

    def __init__(
        self,
        merger: Merger,
        check: Confirmation,
        beforehand: Floats,
        on_the_way: Floats,
        interest: Floats,
    ) -> None:
        self._graph, self._check, self._leaves = merger.graph, check, merger.leaves
        self._beforehand, self._on_the_way, self._interest = beforehand, on_the_way, interest
        self._is_leaf = merger.graph.is_leaf
        nodes, edges = np.arange(len(merger.graph)), merger.graph.edges.T
        # By action, and last for the idle step that pads a word: how far off each node's source is.
        self._shifts = np.concatenate([np.where(edges == OPEN, nodes, edges), [nodes]]) - nodes
        self._copies = np.concatenate([edges != OPEN, [nodes >= 0]])

    def gains(
        self,
        state: int,
        words: list[Word],
        values: Ints,
        under_way: Floats,
        read_last: list[int] | None = None,
    ) -> Floats:
        """`under_way` is what reading each node's present value would tell."""
        graph, count, size = self._graph, len(words), len(values)
        paths = [graph.control.path(state, w) for w in words] if graph.control.states > 1 else words
        padded = chain.from_iterable(zip_longest(*paths, fillvalue=graph.transitions))
        steps = np.fromiter(padded, np.intp).reshape(-1, count)
        # Each cell's parent: the cell that it copies, or itself if it starts a thread.
        parents = np.arange((len(steps) + 1) * count * size).reshape(-1, count, size)
        read = np.zeros(parents.shape, bool)
        read[1:, :, : graph.sensors] = True
        if read_last:
            read[-1][:, read_last] = True
        parents[1:] += (self._shifts - self._copies * (count * size)).take(steps, 0)
        roots = _roots(parents)
        known = self._known(roots, values)
        counts = _ancestry(parents, read)
        # A row is one word at one step. These rows are those just before each counted cell.
        cells = np.flatnonzero(counts[1:])
        cells = cells[steps.take(cells // size) < graph.transitions]
        rows, nodes = np.divmod(cells, size)
        edges = nodes * graph.transitions + steps.take(rows)
        worth = self._check.need.take(edges) * known[1:].take(cells) * tuning.CONFIRMING
        if self._check.final:
            held = np.where(roots < count * size, values.take(roots % size), UNREAD - roots)
            rivals = self._check.weakest.take(edges)
            worth[held.take(rows * size + rivals) == held[1:].take(cells)] *= tuning.DULL
        else:
            (at,) = self._is_leaf.take(edges).nonzero()
            leaves = self._leaves.searchsorted(edges[at])
            settled = np.vecdot(
                known.reshape(-1, size).take(rows[at], 0), self._beforehand.take(leaves, 0)
            )
            worth[at] = (settled + self._on_the_way[leaves]) * self._interest[leaves]
        worth *= tuning.REPEATING ** _repeats(steps).take(rows)
        gains: Floats = np.bincount(rows % count, worth, count) + counts[0] @ under_way[:-1]
        return gains

    def _known(self, roots: Ints, values: Ints) -> Flags:
        """Which cells will have been read, or foretold, by their own step."""
        times = np.arange(len(roots))[:, None, None]
        since = np.full(roots.shape, len(roots))
        since[0][:, values != UNREAD] = 0
        sensed = roots[1:, :, : self._graph.sensors]
        np.minimum.at(since.ravel(), sensed.ravel(), times[1:].repeat(sensed[0].size))
        known: Flags = since.take(roots) <= times
        return known


def _roots(parents: Ints) -> Ints:
    roots = parents.copy()
    for row in roots[2:]:
        row[:] = roots.take(row)
    return roots


def _ancestry(parents: Ints, marked: Flags) -> Flags:
    """Mark also the cells that the marked ones were copied from."""
    flat = marked.ravel()
    for above, row in zip(parents[:0:-1], marked[:0:-1], strict=True):
        flat[above[row]] = True
    return marked


def _repeats(steps: Ints) -> Ints:
    """For each step of each word, how often its action has come before."""
    earlier = np.tri(len(steps), k=-1, dtype=bool)[:, :, None]
    repeats: Ints = ((steps[:, None] == steps) & earlier).sum(1, np.int16)
    return repeats
