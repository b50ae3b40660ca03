"""A lazy bottom-up enumeration of terms by sort and size, on a fixed set of examples."""

from collections.abc import Callable, Iterator, Mapping
from math import log
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Ints, pack_rows
from ...core.columns import Column, nbytes, take_blocks
from ...core.examples import board_words
from ...core.operators import Operator, Sort, is_list
from . import tuning
from .choices import Choices, by_total_size, from_one_split
from .equivalence import NO_SPLIT, Batch, TermStore, joined, weight
from .predicates import Predicates
from .terms import (
    MAX_ENUMERATED,
    Evaluator,
    Term,
    TooLargeError,
    Value,
    call,
    pairs_lists,
    splits_up,
)
from .vocabulary import Vocabulary
from .work import Work


class Shortcuts(NamedTuple):
    commutative: frozenset[Operator]  # applied to one order of each pair
    aligned: frozenset[Operator]  # applied only to lists from one split
    delays: Mapping[Operator, int]  # counted as this many more operators

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Shortcuts":
        return cls(vocabulary.facts.commutative, vocabulary.facts.aligned, {})


class Bank:
    """With no `shortcuts`, what a bank lacks does not exist."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        evaluator: Evaluator,
        work: Work,
        max_depth: int | None,
        share: float,
        shortcuts: Shortcuts | None = None,
    ) -> None:
        """On the evaluator's examples. `share` is its part of the memory budget."""
        self.vocabulary, self.labels, self.height = vocabulary, evaluator.labels, evaluator.height
        self.full = False  # so it grows no more
        self.lossy = False  # it has left out some term that was too large by itself
        self._evaluator, self._work, self._max_depth = evaluator, work, max_depth
        self._shortcuts = shortcuts or Shortcuts(frozenset(), frozenset(), {})
        self._delays = self._shortcuts.delays
        self._memory = work.memory * share
        self._arity = max((len(o.inputs) for o in vocabulary.operators), default=1)
        self._makers = list(vocabulary.inputs)
        self._first_member = {}
        for operator, members in vocabulary.members.items():
            self._first_member[operator] = len(self._makers)
            self._makers += members
        self.stores = {
            sort: TermStore(self.height, max_depth is not None, shortcuts is None, 1 + self._arity)
            for sort in vocabulary.least_size
        }
        self._beyond_split = _least_beyond_split(vocabulary)
        lists = (term for term in vocabulary.inputs if is_list(term.sort))
        self._given_splits = list(dict.fromkeys(term.split for term in lists))
        self._split_sizes = np.zeros(len(self._given_splits), np.int64)
        # A split gives about a board for every four cells.
        self._split_work = self.height * 16 * board_words(evaluator.inputs) ** 2
        # Growing the goal grows each other sort too, but to a smaller size.
        step = (
            1
            + max(self._delays.values(), default=0)
            + (self._arity - 1) * max(1, *vocabulary.least_size.values())
        )
        self._lag = step * max(vocabulary.steps_to_goal.values())
        self._split_weights: dict[Operator, list[float]] = {}
        self._costs: dict[tuple[Sort, int], float] = {}

    @property
    def nbytes(self) -> int:
        return sum(store.nbytes for store in self.stores.values())

    def term(self, sort: Sort, place: int) -> Term:
        maker, *places = self.stores[sort].terms.recipes[place].tolist()
        term = self._makers[int(maker)]
        if term.arguments or not term.operator:  # it was given
            return term
        return term.on(*map(self.term, term.operator.inputs, places))

    def values(self, sort: Sort, places: Ints) -> Column:
        return take_blocks(self.stores[sort].terms.column, places, self.height)

    def verdicts(self, size: int, judge: Callable[[Column], Bools] = np.asarray) -> Predicates:
        """On the terms of one size that are of the sort sought."""
        goal = self.vocabulary.goal
        places = np.flatnonzero(self.stores[goal].sizes == size)
        verdicts = judge(self.values(goal, places)) if len(places) else np.zeros(0, np.bool_)
        bits = pack_rows(verdicts.reshape(len(places), self.height)).T
        sizes = np.full(len(places), size)
        return Predicates.of(bits, sizes, lambda place, _: self.term(goal, place), places)

    @property
    def horizon(self) -> int:
        """If the goal is stored past this size, no larger term can have new values."""
        sizes = (int(store.sizes[-1]) for store in self.stores.values() if len(store))
        return self._arity * max(sizes, default=0) + 1 + self._lag

    def shortcuts(self) -> Shortcuts:
        """For a deeper bank. A split into many more parts than others make waits its turn."""
        weights = {o: sum(each) / len(each) for o, each in self._split_weights.items()}
        delays = {o: round(log(weights[o] / min(weights.values()), tuning.GROWTH)) for o in weights}
        return self._shortcuts._replace(delays=delays)

    def grow(self, sort: Sort, size: int, allowance: float) -> bool:
        """Store every term up to `size`, unless some level would be more work than allowed."""
        while self.stores[sort].top < size:
            if self.full or not self._add_level(sort, self.stores[sort].top + 1, allowance):
                return False
        return not self.full

    def _add_level(self, sort: Sort, size: int, allowance: float) -> bool:
        if size > MAX_ENUMERATED or self._forecast(sort, size) > allowance:
            return False
        operators = [o for o in self.vocabulary.operators if o.output == sort]
        totals = {o: size - 1 - self._delays.get(o, 0) for o in operators}
        totals = {o: total for o, total in totals.items() if total >= self._least_total(o)}
        needs = (need for o, total in totals.items() for need in self._needs(o, total))
        if not all(self.grow(*need, allowance) for need in needs):
            return False
        plans = [(o, choices) for o in totals for choices in self._choices(o, totals[o])]
        cost = sum(len(choices) * self._cost(o) * self._spread(o) for o, choices in plans)
        self._costs[sort, size] = cost
        if cost > allowance:
            return False
        batches = (batch for o, choices in plans for batch in self._apply(o, choices, size))
        return self._store(sort, size, batches if size else self._given(sort))

    def _forecast(self, sort: Sort, size: int) -> float:
        """The work of a level, guessed before the levels that it needs are built."""
        older, old, known = (self._costs.get((sort, size - back), 0) for back in (2, 1, 0))
        return known or (old * min(old / older, tuning.GROWTH) if older else 0)

    def _store(self, sort: Sort, size: int, batches: Iterator[Batch]) -> bool:
        store = self.stores[sort]
        for batch in _coalesced(batches):
            store.admit(batch)
            if self.nbytes > self._memory:
                self.full = True
                break
        store.close_level(len(self._split_sizes))
        if is_list(sort) and len(store):
            added = max(int(store.terms.splits.max()) + 1 - len(self._split_sizes), 0)
            self._split_sizes = np.concatenate([self._split_sizes, np.full(added, size)])
        return not self.full

    def _least_total(self, operator: Operator) -> int:
        """Of the sizes of its arguments."""
        least = [self.vocabulary.least_size[sort] for sort in operator.inputs]
        return max(least) if pairs_lists(operator) else sum(least)

    def _needs(self, operator: Operator, total: int) -> Iterator[tuple[Sort, int]]:
        """The largest term of each input that can be among arguments of this total size."""
        least = self._beyond_split if pairs_lists(operator) else self.vocabulary.least_size
        spare = total - sum(least[sort] for sort in operator.inputs)
        return ((sort, least[sort] + spare) for sort in operator.inputs)

    def _choices(self, operator: Operator, total: int) -> Iterator[Choices]:
        stores = [self.stores[sort] for sort in operator.inputs]
        if not all(map(len, stores)):
            return
        found = []
        if pairs_lists(operator):
            found.append(from_one_split(stores[0], stores[1], self._split_sizes, total))
        if operator not in self._shortcuts.aligned:
            found.append(by_total_size(stores, total, total))
        yield from (c.unordered() if operator in self._shortcuts.commutative else c for c in found)

    def _cost(self, operator: Operator) -> float:
        """Of one application, to all the examples."""
        work = sum(self.stores[sort].weight for sort in operator.inputs)
        if splits_up(operator):
            work += self._split_work
        return work * (tuning.FIT_COST if operator.fit else 1) + tuning.TERM_WORK

    def _spread(self, operator: Operator) -> int:
        return len(self.vocabulary.members[operator])

    def _given(self, sort: Sort) -> Iterator[Batch]:
        for maker, term in enumerate(self.vocabulary.inputs):
            if term.sort == sort:
                recipe = np.full((1, 1 + self._arity), maker)
                split = self._given_splits.index(term.split) if is_list(sort) else NO_SPLIT
                column = self._evaluator.value(term).column
                yield Batch(column, recipe, np.array([0]), np.array([split]))

    def _apply(self, operator: Operator, choices: Choices, size: int) -> Iterator[Batch]:
        for places in choices.batches(max(int(tuning.BATCH_WORK / self._cost(operator)), 1)):
            places, depths = self._shallow(operator, places)
            if not len(depths):
                continue
            splits = self._splits(operator, places)
            arguments = [Value(column) for column in map(self.values, operator.inputs, places)]
            members = self.vocabulary.members[operator]
            for maker, member in enumerate(members, self._first_member[operator]):
                self._work.tick(len(depths), size)
                recipes = np.full((len(depths), 1 + self._arity), maker)
                recipes.T[1 : 1 + len(places)] = places
                try:
                    value = call(member, arguments, self.height, self._work.memory, self.labels)
                except TooLargeError:
                    self.lossy = True
                    continue
                batch = Batch(value.column, recipes, depths, splits.copy())
                if splits_up(operator):
                    each = weight(value.column) / len(depths)
                    self._split_weights.setdefault(operator, []).append(each)
                if value.defined is not None:
                    batch = batch.take(defined_blocks(value, self.height), self.height)
                if len(batch.depths):
                    yield batch

    def _shallow(self, operator: Operator, places: list[Ints]) -> tuple[list[Ints], Ints]:
        """The choices whose result leaves room to reach the goal, and the depth of each result."""
        if self._max_depth is None:
            return places, np.zeros_like(places[0])
        pairs = zip(operator.inputs, places, strict=True)
        depths = 1 + np.max([self.stores[s].terms.depths[p] for s, p in pairs], axis=0)
        kept = depths + self.vocabulary.steps_to_goal[operator.output] <= self._max_depth
        return [chosen[kept] for chosen in places], depths[kept]

    def _splits(self, operator: Operator, places: list[Ints]) -> Ints:
        for sort, chosen in zip(operator.inputs, places, strict=True):
            if is_list(sort):
                return self.stores[sort].terms.splits[chosen]
        return np.full(len(places[0]), NO_SPLIT)


def defined_blocks(value: Value, height: int) -> Ints:
    if value.defined is None:
        return np.arange(len(value.column) // height)
    return np.flatnonzero(value.defined.reshape(-1, height).all(axis=1))


def _coalesced(batches: Iterator[Batch]) -> Iterator[Batch]:
    waiting: list[Batch] = []
    held = 0
    for batch in batches:
        waiting.append(batch)
        held += nbytes(batch.column)
        if held > tuning.BATCH_WORK:
            yield joined(waiting)
            waiting, held = [], 0
    if waiting:
        yield joined(waiting)


def _least_beyond_split(vocabulary: Vocabulary) -> dict[Sort, int]:
    """A lower bound on how much larger than its split a list of each sort is."""
    roots = {o.output for o in vocabulary.operators if splits_up(o)}
    return {s: min(size, int(s not in roots)) for s, size in vocabulary.least_size.items()}
