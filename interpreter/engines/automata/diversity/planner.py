"""Choosing the next experiment: think of several, rehearse them on the graph, take the best."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .confirmation import DULL, Confirmation
from .hypothesis import OPEN, Edge, Flags, Floats, Ints, Word
from .merging import SURELY_NEW, Merger
from .propagation import UNREAD

CONFIRMING = 0.2  # the worth of confirming an edge, against 1 for a comparison that a leaf needs
TIP_INTEREST = 2.0  # other questions wait on the tip of a repetition
TIRING = 0.7  # what is left of the interest in a leaf after each experiment on it
REPEATING = 0.6  # what is left of an action's worth each time that it recurs in a word
PLANS = 24
LONGEST_PREFIX = 6
PREPARED = 0.4  # the share of plans that first make a leaf's likeliest equal known
STUBBORN = 40  # comparisons, after which a leaf is tried in quite other circumstances
AUDITS = 0.025  # the share of experiments that do the same to a merge, where information is lost
DETOUR = 0.75  # the chance that such an experiment strays one move further
READY = 0.8  # the share of a cycle that must be known to do without a first round

SOON_READ = -2  # in a rehearsal, a value that will be known by then

Plan = tuple[Edge, Word]


class Planner:
    """Holds from one review to the next."""

    def __init__(self, merger: Merger, check: Confirmation, rng: random.Random) -> None:
        self._merger, self._check, self._rng = merger, check, rng
        self._graph, self._access = merger.graph, merger.access
        self._actions = range(merger.graph.actions)
        odds = merger.odds * merger.live
        tips = merger.compatible.any(1)
        # By leaf and node: how much of the leaf's question a comparison with that node settles.
        self._share = odds / (odds.sum(1) + np.where(tips, 1e-12, SURELY_NEW))[:, None]
        self._interest = np.where(tips, TIP_INTEREST, 1) / (1 + 2 * merger.tries / STUBBORN)
        self._on_the_way = (self._share * merger.compatible).sum(1)
        self._beforehand = (self._share * ~merger.compatible).astype(np.float32)

    def audit(self) -> Word:
        """Now and then, try a weakly supported merge in new circumstances."""
        graph = self._graph
        if not self._merger.lossy or self._check.final or self._rng.random() >= AUDITS:
            return ()
        weights = ((graph.edges != OPEN) / (graph.support + 5) ** 2).ravel()
        if not weights.any():
            return ()
        (edge,) = self._draw(weights, 1)
        return self._shaken(edge, int(graph.edges[edge]), 10)

    def sweep(self, action: int, nodes: list[int], values: Ints) -> tuple[Word, float]:
        """Some moves between two rounds of a cycle, and what that tells per move.

        A round reads every node of the cycle and leaves it known. So the moves in between
        compare a whole cycle of leaves with a whole cycle of nodes.
        """
        rng, whole_round = self._rng, (action,) * len(nodes)
        words = [tuple(rng.choices(self._actions, k=rng.randint(2, 5))) for _ in range(PLANS)]
        words += [(action,) for action in self._actions]
        ready = (values[nodes] != UNREAD).mean() > READY
        after = values.copy() if ready else np.full_like(values, UNREAD)
        after[nodes] = SOON_READ
        told = self._rehearse(words, after, np.zeros(len(values) + 1), read_last=nodes)
        rates = told / [len(word) + len(nodes) * (2 - ready) for word in words]
        return (() if ready else whole_round) + words[rates.argmax()] + whole_round, rates.max()

    def plan(self, values: Ints, doubt: Floats) -> tuple[Word, float]:
        """The next experiment, and what it tells per move."""
        merger, known = self._merger, values != UNREAD
        under_way = self._under_way(known, doubt)
        plans = self._proposals(values, under_way)
        if not plans:
            return (), 0
        words = [word for _, word in plans]
        rates = self._rehearse(words, values, under_way) / [len(word) for word in words]
        edge, word = plans[int(rates.argmax())]
        if self._graph.edges[edge] == OPEN:
            index = merger.index(edge)
            self._interest[index] *= TIRING
            if self._rng.random() < merger.tries[index] / STUBBORN - 0.3:
                weights = (self._share[index] + 1e-15).tolist()
                (node,) = self._rng.choices(range(len(weights)), weights)
                word = self._shaken(edge, node, int(merger.tries[index]))
        return word, rates.max()

    def _under_way(self, known: Flags, doubt: Floats) -> Floats:
        """For each node, and last for OPEN, what reading the thread that it holds would tell."""
        merger, threads = self._merger, self._merger.threads
        worth: Floats = doubt * np.concatenate([known, [False]]) * CONFIRMING
        (unread,) = np.nonzero(~known & self._graph.in_mode(threads.mode))
        if self._check.final:
            worth[unread] = 1
        else:
            which, leaves, rows = threads.origins(threads.present()[unread])
            index = np.searchsorted(merger.leaves, leaves)
            compared = threads.values(rows[:, None], np.arange(len(known))) != UNREAD
            worth[unread[which]] = (self._share[index] * compared).sum(1) * self._interest[index]
        worth[: self._graph.sensors] = 0
        return worth

    def _proposals(self, values: Ints, under_way: Floats) -> list[Plan]:
        """The edge that pays best if read at once, and others, drawn by what they might pay."""
        graph, leaves, known = self._graph, self._merger.leaves, values != UNREAD
        sure = under_way[graph.edges] + self._check.worth(values) * CONFIRMING
        sure.flat[leaves] = (self._beforehand @ known + self._on_the_way) * self._interest
        sure[(graph.edge_modes != self._merger.threads.mode) | (graph.constant >= 0)[:, None]] = 0
        hoped = self._check.need * CONFIRMING
        hoped.flat[leaves] = self._share.sum(1) * self._interest
        moves = self._access.depth[:, None] + 1
        appeal = ((sure + hoped) / moves).ravel() ** 2
        if not appeal.any():
            return []
        plans = [(edge, self._led_in(edge, known)) for edge in self._draw(appeal, PLANS)]
        if sure.any():
            edge = divmod(int((sure / moves).argmax()), graph.actions)
            plans.insert(0, (edge, self._access.word(edge)))
        longest = 2 * len(plans[0][1]) + 2 * LONGEST_PREFIX  # a long rehearsal is slow
        return [plan for plan in plans if len(plan[1]) <= longest]

    def _draw(self, weights: Floats, count: int) -> list[Edge]:
        drawn = self._rng.choices(
            range(len(weights)), cum_weights=weights.cumsum().tolist(), k=count
        )
        return [divmod(edge, self._graph.actions) for edge in drawn]

    def _led_in(self, edge: Edge, known: Flags) -> Word:
        rng = self._rng
        if rng.random() < PREPARED and self._graph.edges[edge] == OPEN:
            node = int(self._beforehand[self._merger.index(edge)].argmax())
            return self._reading(edge, self._access.preparation(node, known, rng))
        return self._reading(
            edge, tuple(rng.choices(self._actions, k=rng.randint(0, LONGEST_PREFIX)))
        )

    def _shaken(self, edge: Edge, node: int, vigour: int) -> Word:
        """Stir the world, make `node` known by a roundabout way, and read the edge."""
        rng, access, fixed = self._rng, self._access, self._graph.constant >= 0
        habits = [rng.expovariate(1) for _ in self._actions]
        walk = rng.choices(self._actions, habits, k=rng.randint(0, min(vigour, len(fixed))))
        detour: Word = ()
        while rng.random() < DETOUR:
            action = rng.choice(self._actions)
            source = access.edges[node][action]
            if source != OPEN and access.knowable[source] and not fixed[source]:
                node, detour = source, (action, *detour)
        way = access.preparation(node, fixed & (rng.random() < 0.2), rng)
        return self._reading(edge, (*walk, *way, *detour))

    def _reading(self, edge: Edge, before: Word) -> Word:
        """Do `before`, then read the edge; begin by changing mode if that is needed."""
        graph = self._graph
        if graph.modes > 1:
            flips = graph.toggles[[*before, edge[1]]].sum()
            if (self._merger.threads.mode + flips) % 2 != graph.mode[edge[0]]:
                before = (self._rng.choice(np.flatnonzero(graph.toggles).tolist()), *before)
        return before + self._access.word(edge)

    def _rehearse(
        self,
        words: list[Word],
        present: Ints,
        under_way: Floats,
        read_last: list[int] | None = None,
    ) -> Floats:
        """What each word would tell. Tables have a row for each word."""
        graph, count, width = self._graph, len(words), len(under_way)
        lengths = np.array([len(word) for word in words])
        steps = np.zeros((lengths.max(), count), np.intp)
        for index, word in enumerate(words):
            steps[: len(word), index] = word
        plans = np.arange(count)
        offsets = plans[:, None] * width
        sources = _by_action(graph.edges % width, width - 1)
        begins = np.concatenate([graph.constant >= 0, [True]])[sources]  # a thread starts here
        values = np.tile(np.concatenate([present, [UNREAD]]), (count, 1))
        names = np.tile(np.concatenate([self._merger.threads.present(), [0]]), (count, 1))
        worth = np.tile(under_way, (count, 1))
        zest = np.ones((count, graph.actions))
        total = np.zeros(count)
        gain = self._gain(offsets)
        for step, actions in enumerate(steps):
            cells = sources[actions] + offsets
            before, values = values, values.take(cells)
            worth = worth.take(cells) + gain(actions, before, values) * zest[plans, actions, None]
            zest[plans, actions] *= REPEATING
            names = np.where(
                begins[actions], np.arange(width) - (step + 1) * width, names.take(cells)
            )
            for sensor in range(graph.sensors):
                told = worth[:, sensor, None]
                total += told[:, 0] * (step < lengths)
                same = names == names[:, sensor, None]
                worth = np.maximum(worth - same * told, 0)
                values[same & (values == UNREAD)] = SOON_READ
            if read_last:
                total += worth[:, read_last].sum(1) * (step + 1 == lengths)
        return total

    def _gain(self, offsets: Ints) -> Callable[[Ints, Ints, Ints], Floats]:
        """What each node's thread gains in worth by one move, from the values before and after."""
        check, leaves = self._check, self._merger.leaves
        need = _by_action(check.need, False) * CONFIRMING
        if check.final:
            rivals = _by_action(check.weakest, 0)
            return lambda actions, before, after: (
                need[actions]
                * np.where(before.take(rivals[actions] + offsets) == after, DULL, after != UNREAD)
            )
        rows = np.full(self._graph.edges.shape, len(leaves))
        rows.flat[leaves] = np.arange(len(leaves))
        columns = _by_action(rows, len(leaves))
        plans = np.arange(len(offsets))[:, None]
        told = np.zeros((len(offsets), len(leaves) + 1))

        def gain(actions: Ints, before: Ints, after: Ints) -> Floats:
            known = (before[:, :-1] != UNREAD).astype(np.float32)
            told[:, :-1] = (known @ self._beforehand.T + self._on_the_way) * self._interest
            worth: Floats = need[actions] * (after != UNREAD) + told[plans, columns[actions]]
            return worth

        return gain


def _by_action(table: NDArray[Any], for_open: int) -> NDArray[Any]:
    """A table by node and action, turned, with one more column that OPEN stands for."""
    turned = np.full((table.shape[1], len(table) + 1), for_open, table.dtype)
    turned[:, :-1] = table.T
    return turned
