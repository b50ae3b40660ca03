"""Red-blue merging: the busiest undecided edge gets an old state, or a new one."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from math import inf, log

from . import tuning
from .evidence import Judge, Node
from .steps import END, START, Steps

Edge = tuple[int, int]  # a state and a symbol
Targets = Mapping[Edge, int]  # the start is state 0

_Choice = tuple[float, Node | None]  # the log odds of a target; None is a new state

_STAY = -1


class Habits:
    """Where edges with the same symbol, or else the same output, lead: a prior for the next."""

    def __init__(self, steps: Steps) -> None:
        self._pairs = steps.pairs
        self._by_symbol: dict[int, Counter[int]] = defaultdict(Counter)
        self._by_output: dict[int, Counter[int]] = defaultdict(Counter)

    def add(self, edge: Edge, target: int) -> None:
        source, symbol = edge
        target = _STAY if target == source else target
        self._by_symbol[symbol][target] += 1
        self._by_output[self._pairs[symbol][1]][target] += 1

    def of(self, edge: Edge, states: int) -> Callable[[int | None], float]:
        """The log chance of each target; None is a new state."""
        source, symbol = edge
        near, far = self._by_symbol[symbol], self._by_output[self._pairs[symbol][1]]
        near_total, far_total = near.total() + tuning.BY_SYMBOL, far.total() + tuning.BY_OUTPUT

        def chance(target: int | None) -> float:
            base = tuning.NEW if target is None else (1 - tuning.NEW) / states
            key = _STAY if target == source else target
            a, b = near.get(key, 0), far.get(key, 0)  # type: ignore[arg-type]
            if key == _STAY:
                a, b = a + near[source], b + far[source]
            return log(
                (a + tuning.BY_SYMBOL * (b + tuning.BY_OUTPUT * base) / far_total) / near_total
            )

        return chance


class Graph:
    """The states that the steps pass through. The edges that are not `given` are decided.

    With an exact judge, an edge is made or kept only if no row then has two outputs.
    """

    def __init__(
        self,
        steps: Steps,
        judge: Judge,
        given: Targets,
        go_on: Callable[[int], bool],
    ) -> None:
        self.steps, self.judge, self._given = steps, judge, given
        self.states: list[Node] = []
        self.targets: dict[Edge, int] = {}
        self._inputs = [action for action, _ in steps.pairs]
        self._names: list[int | None] = []  # the number that each state has in `given`
        self._named: dict[int | None, Node] = {}
        self._blue: dict[Edge, list[int]] = {}  # the places that each undecided edge leads to
        self._habits = Habits(steps)
        self._follow(self._new_state(0), steps.starts)
        self._put_off: dict[Edge, tuple[int, float]] = {}  # its places then, and the margin
        with _uncollected():
            while self._blue and go_on(len(self.states)):
                self._decide(max(self._blue, key=self._urgency))

    @property
    def whole(self) -> bool:
        return not self._blue

    @property
    def start(self) -> int:
        return self.targets.get((0, self.steps.numbers[START]), 0) if self.steps.adrift else 0

    @cached_property
    def mixed(self) -> bool:
        """Whether any row has several outputs."""
        return any(len(row) > 1 for state in self.states for row in state.rows.values())

    def count(self, edge: Edge) -> int:
        return self.states[edge[0]].rows[self._inputs[edge[1]]][edge[1]]

    @cached_property
    def score(self) -> float:
        """The log probability of the graph and the steps together."""
        rows = (row for state in self.states for row in state.rows.values())
        total, habits, known = sum(map(self.judge.likelihood, rows)), Habits(self.steps), {0}
        for edge in sorted(self.targets, key=self.count, reverse=True):
            if self._inputs[edge[1]] in self.steps.looks:
                continue
            target = self.targets[edge]
            total += habits.of(edge, len(known))(target if target in known else None)
            habits.add(edge, target)
            known.add(target)
        return total

    def _new_state(self, name: int | None) -> Node:
        state = Node()
        state.number = len(self.states)
        self.states.append(state)
        self._names.append(name)
        self._named.setdefault(name, state)
        return state

    def _follow(self, first: Node, places: list[int]) -> None:
        """Count the steps from each place on, up to an undecided edge."""
        symbols, inputs, blue = self.steps.symbols, self._inputs, self._blue
        for place in places:
            state = first
            while (symbol := symbols[place]) != END:
                place += 1
                child = state.children.get(symbol) or self._first_use(state, symbol)
                state.rows[inputs[symbol]][symbol] += 1
                if child.number is None:
                    child.waiting.append(place)
                    blue[state.number, symbol].append(place)  # type: ignore[index]
                    break
                state = child

    def _first_use(self, state: Node, symbol: int) -> Node:
        assert state.number is not None
        edge = state.number, symbol
        state.rows.setdefault(self._inputs[symbol], {})[symbol] = 0
        if self._inputs[symbol] in self.steps.looks:
            state.children[symbol], self.targets[edge] = state, state.number
        elif self.judge.exact or (name := self._given_for(edge)) is None:
            state.children[symbol], self._blue[edge] = Node(), []
        else:
            self._link(edge, self._named.get(name) or self._new_state(name))
        return state.children[symbol]

    def _given_for(self, edge: Edge) -> int | None:
        name = self._names[edge[0]]
        return None if name is None else self._given.get((name, edge[1]))

    def _link(self, edge: Edge, target: Node) -> None:
        assert target.number is not None
        self.states[edge[0]].children[edge[1]] = target
        self.targets[edge] = target.number
        self._habits.add(edge, target.number)

    def _urgency(self, edge: Edge) -> tuple[bool, float]:
        """Whether it is new or has more to show, and then its places; or else its margin."""
        seen, margin = self._put_off.get(edge, (0, 0))
        count = len(self._blue[edge])
        return (True, count) if count > seen * tuning.MORE else (False, margin)

    def _decide(self, edge: Edge) -> None:
        """Without chance, a close call waits for clearer ones, which may bring it more places."""
        node, name = self.states[edge[0]].children[edge[1]], self._given_for(edge)

        def folds(state: Node | None) -> bool:
            return not (self.judge.exact and state) or self.judge.folds(node, places, state)

        places, best = self._blue[edge], None if name is None else self._named.get(name)
        if name is None or not folds(best):
            choices = (choice for choice in self._ranked(edge, node) if folds(choice[1]))
            fit, best = next(choices)
            if not self.judge.loose and self._urgency(edge)[0]:
                margin = fit - next(choices, (-inf, None))[0]
                if margin < tuning.CLEARLY:
                    self._put_off[edge] = len(places), margin
                    return
        target = best or self._new_state(name)
        self._link(edge, target)
        self._follow(target, self._blue.pop(edge))

    def _ranked(self, edge: Edge, node: Node) -> list[_Choice]:
        """The targets that are not in doubt, likeliest first."""
        prior = self._habits.of(edge, len(self.states))
        ranked: list[_Choice] = [(prior(None), None)]
        for state in self.states[self.steps.adrift :]:
            fit, doubt = self.judge.compare(node, state)
            if doubt < tuning.DOUBT:
                ranked.append((fit + prior(state.number), state))
        return sorted(ranked, key=lambda each: -each[0])


@contextmanager
def _uncollected() -> Iterator[None]:
    """The trees of futures have no cycles, and looking for some takes an eighth of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
