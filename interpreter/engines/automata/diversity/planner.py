"""Choosing the next experiment: think of several, rehearse them on the graph, take the best."""

import random
from functools import cache
from itertools import islice, starmap

import numpy as np

from . import limits, tuning
from .confirmation import Confirmation
from .hypothesis import OPEN, Edge, Flags, Floats, Ints, Word
from .lookahead import Lookahead
from .merging import Merger
from .propagation import UNREAD

Plan = tuple[Edge, Word]


class Planner:
    """Holds from one review to the next."""

    def __init__(self, merger: Merger, check: Confirmation, rng: random.Random) -> None:
        self._merger, self._check, self._rng = merger, check, rng
        self._graph, self._access = merger.graph, merger.access
        self._control = merger.graph.control
        self._actions = range(self._control.actions)
        odds = merger.odds * merger.live
        tips = merger.compatible.any(1)
        # By leaf and node: how much of the leaf's question a comparison with that node settles.
        self._share = odds / (odds.sum(1) + np.where(tips, 1e-12, tuning.SURELY_NEW))[:, None]
        self._interest = np.where(tips, tuning.TIP_INTEREST, 1) / (
            1 + 2 * merger.tries / tuning.STUBBORN
        )
        self._on_the_way = (self._share * merger.compatible).sum(1)
        self._beforehand = self._share * ~merger.compatible
        self._hoped = self._share.sum(1)
        self._likeliest = dict(
            zip(merger.leaves.tolist(), self._beforehand.argmax(1).tolist(), strict=True)
        )
        self._lookahead = Lookahead(
            merger, check, self._beforehand, self._on_the_way, self._interest
        )
        self._lengths = merger.access.depth[:, self._control.ends] + 1

    def stranded(self) -> bool:
        """Whether to leave control states that only a reset leads out of.

        Questions may lie elsewhere; and those here may need values that can be written only there.
        """
        far = np.isinf(self._control.distance[self._merger.threads.state, self._control.starts])
        if not far.any() or not (edges := self._draw(self._hopes().ravel(), 1)):
            return False
        return bool(far[edges[0][1]]) or self._rng.random() < tuning.LEAVING

    def _hopes(self) -> Floats:
        """What each edge might pay."""
        hoped: Floats = np.where(self._check.need, tuning.CONFIRMING, 0)
        hoped.flat[self._merger.leaves] = self._hoped * self._interest
        return hoped

    def sweep(self, action: int, nodes: list[int], values: Ints) -> tuple[Word, float]:
        """Some moves between two rounds of a cycle, and what that tells per move.

        A round reads every node of the cycle and leaves it known. So the moves in between
        compare a whole cycle of leaves with a whole cycle of nodes.
        """
        rng, whole_round = self._rng, (action,) * len(nodes)
        words = [
            tuple(rng.choices(self._actions, k=rng.randint(2, 5))) for _ in range(tuning.PLANS)
        ]
        words += [(action,) for action in self._actions]
        ready = (values[nodes] != UNREAD).mean() > tuning.READY
        after = values.copy() if ready else np.full_like(values, UNREAD)
        after[nodes] = np.maximum(after[nodes], 0)  # known by then
        told = self._lookahead.gains(0, words, after, np.zeros(len(values) + 1), read_last=nodes)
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
        rates = self._lookahead.gains(merger.threads.state, words, values, under_way) / [
            len(word) + tuning.THINKING for word in words
        ]
        # Where much is known, one plan hardly changes what the next is worth.
        varying = known[self._graph.constant < 0]
        steady = self._control.states == 1 and varying.mean() >= tuning.STEADY
        young = merger.threads.rows < tuning.HASTY
        best: dict[Edge, Word] = {}
        for index in np.argsort(-rates, kind="stable").tolist():
            best.setdefault(*plans[index])
        chosen = islice(best.items(), tuning.IN_A_ROW if steady and not young else 1)
        return sum(starmap(self._taken_up, chosen), ()), rates.max()

    def _taken_up(self, edge: Edge, word: Word) -> Word:
        """A leaf then loses interest; and if it is stubborn, it may get another word."""
        if self._graph.edges[edge] != OPEN:
            return word
        index = self._merger.index(edge)
        tries = self._merger.tries.item(index)
        self._interest[index] *= tuning.TIRING
        if self._rng.random() >= tries / tuning.STUBBORN - 0.3:
            return word
        weights = (self._share[index] + 1e-15).tolist()
        (node,) = self._rng.choices(range(len(weights)), weights)
        return self._shaken(edge, node, tries)

    def _under_way(self, known: Flags, doubt: Floats) -> Floats:
        """For each node, and last for OPEN, what reading the thread that it holds would tell."""
        merger, threads = self._merger, self._merger.threads
        worth: Floats = doubt * np.concatenate([known, [False]]) * tuning.CONFIRMING
        (unread,) = np.nonzero(~known & self._graph.exists[:, threads.state])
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
        control, here = self._control, self._merger.threads.state
        per_move = 1 / (self._lengths + control.distance[here, control.starts])
        sure = under_way[graph.edges] + self._check.worth(values) * tuning.CONFIRMING
        sure.flat[leaves] = (self._beforehand @ known + self._on_the_way) * self._interest
        sure *= (control.starts == here) * (graph.constant < 0)[:, None] * per_move
        hoped = self._hopes()
        plans = self._led_in(
            self._draw((sure + hoped * per_move).ravel() ** 2, tuning.PLANS), known
        )
        if sure.item(best := sure.argmax()):
            edge = divmod(int(best), graph.transitions)
            plans.insert(0, (edge, self._access.word(edge)))
        most = tuning.LONGER * (len(plans[0][1]) + tuning.LONGEST_PREFIX) if plans else 0
        short = [plan for plan in plans if len(plan[1]) <= most]
        return short[: 1 + int(limits.MOST_REHEARSED / (1 + most))]

    def _draw(self, weights: Floats, count: int) -> list[Edge]:
        """No edges, if none has any weight."""
        sums, chance = weights.cumsum(), self._rng.random
        if not sums[-1]:
            return []
        drawn = sums.searchsorted(np.array([chance() for _ in range(count)]) * sums[-1], "right")
        return [divmod(edge, self._graph.transitions) for edge in drawn.tolist()]

    def _led_in(self, edges: list[Edge], known: Flags) -> list[Plan]:
        """Read each edge after a few random moves, or after making its likeliest equal known."""
        graph, control, here = self._graph, self._control, self._merger.threads.state
        everywhere = (graph.constant >= 0)[:, None].repeat(control.states, 1)
        everywhere[:, here] = known
        flags = everywhere.ravel().tolist()
        chance, prefixes, ways, plans = self._rng.random, _prefixes(control.actions), {}, []
        for edge in edges:
            node = self._likeliest.get(edge[0] * graph.transitions + edge[1])
            if node is None or chance() >= tuning.PREPARED:
                before = prefixes[int(chance() * len(prefixes))]
            else:
                place = node * control.states + edge[1] // control.actions
                if place not in ways:
                    start, way = self._access.preparation(place, flags, self._rng)
                    ways[place] = control.route(here, start) + way
                before = ways[place]
            plans.append(
                (edge, self._to(before, edge[1] // control.actions) + self._access.word(edge))
            )
        return plans

    def _shaken(self, edge: Edge, node: int, vigour: int) -> Word:
        """Stir the world, make `node` known by a roundabout way, and read the edge."""
        rng, access, control = self._rng, self._access, self._control
        fixed = (self._graph.constant >= 0).repeat(control.states)
        habits = [rng.expovariate(1) for _ in self._actions]
        walk = rng.choices(self._actions, habits, k=rng.randint(0, min(vigour, len(self._graph))))
        place = node * control.states + edge[1] // control.actions
        detour: Word = ()
        while rng.random() < tuning.DETOUR and access.sources[place]:
            action, source = rng.choice(access.sources[place])
            if access.knowable.item(source) and not fixed[source]:
                place, detour = source, (action, *detour)
        start, way = access.preparation(place, (fixed & (rng.random() < 0.2)).tolist(), rng)
        return self._to(tuple(walk), start) + way + detour + access.word(edge)

    def _to(self, word: Word, state: int) -> Word:
        """The word, and then the way to that state."""
        control = self._control
        if control.states == 1:
            return word
        return word + control.route(control.after(self._merger.threads.state, word), state)


@cache
def _prefixes(actions: int) -> list[Word]:
    """A stock of short random words. Drawing one is far quicker than making one."""
    rng = random.Random(0)
    lengths = [*range(tuning.LONGEST_PREFIX + 1)] * 500
    return [tuple(rng.choices(range(actions), k=length)) for length in lengths]
