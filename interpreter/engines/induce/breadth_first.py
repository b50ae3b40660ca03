"""The 2010 paper's breadth-first search through a queue of collections."""

from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.budget import BudgetSpentError
from ...core.columns import differences, nbytes
from ...core.operators import Operator, Sort
from .equivalence import collection_key
from .findings import Findings
from .terms import MAX_ENUMERATED, Evaluator, Term, Value, call
from .vocabulary import Vocabulary
from .work import Work

_BYTES_PER_ENTRY = 1000


class _Entry(NamedTuple):
    term: Term
    value: Value
    depth: int


class BreadthFirst:
    """Leaves out only what cannot change the answer: repeated collections, and dead ends."""

    def __init__(self, vocabulary: Vocabulary, findings: Findings, work: Work) -> None:
        self._vocabulary, self._findings, self._work = vocabulary, findings, work
        self._queues: dict[Sort, list[_Entry]] = {sort: [] for sort in vocabulary.least_size}
        self._order: list[_Entry] = []
        self._seen: dict[Hashable, int] = {}
        self._held = 0
        self._fewest = len(findings.best.wrong)

    def run(self) -> None:
        """Search until the labels appear in the queue, or never can."""
        for entry in self._entries():
            if entry.term.sort == self._vocabulary.goal:
                self._judge(entry)
            if self._findings.enough:
                return

    def _judge(self, entry: _Entry) -> None:
        errors = int(
            np.count_nonzero(differences(entry.value.column, self._findings.examples.labels))
        )
        if errors <= max(self._fewest - 1, self._findings.spare):
            self._fewest = errors
            self._findings.propose(entry.term)

    def _entries(self) -> Iterator[_Entry]:
        inputs = self._findings.examples.inputs
        for term in self._vocabulary.inputs:
            yield from self._append(_Entry(term, Evaluator(inputs).value(term), 0))
        depth = 0
        while level := [entry for entry in self._order if entry.depth >= depth]:
            if depth == MAX_ENUMERATED:
                raise BudgetSpentError("memory")
            known = {s: [e for e in queue if e.depth <= depth] for s, queue in self._queues.items()}
            for entry in level:
                if entry.depth == depth:
                    yield from self._expand(entry, known)
            depth += 1
            self._findings.covered = f"of depth up to {depth}"

    def _expand(self, entry: _Entry, known: dict[Sort, list[_Entry]]) -> Iterator[_Entry]:
        """Operators of one argument first, then the others with each partner in turn."""
        operators = [o for o in self._vocabulary.operators if self._has_room(o, entry.depth)]
        for operator in operators:
            if operator.inputs == (entry.term.sort,) and not operator.fit:
                yield from self._apply(operator, (entry,))
        shapes = dict.fromkeys(o.inputs for o in operators if len(o.inputs) > 1)
        for sorts in shapes:
            fitting = [operator for operator in operators if operator.inputs == sorts]
            for arguments in _tuples(sorts, entry, known):
                for operator in fitting:
                    yield from self._apply(operator, arguments)

    def _has_room(self, operator: Operator, depth: int) -> bool:
        limit = self._findings.max_depth
        return limit is None or depth + 1 + self._vocabulary.steps_to_goal[operator.output] <= limit

    def _apply(self, operator: Operator, arguments: tuple[_Entry, ...]) -> Iterator[_Entry]:
        terms, values, depths = zip(*arguments, strict=True)
        if operator in self._vocabulary.facts.aligned and not _equally_long(*values):
            return
        for member in self._vocabulary.members[operator]:
            self._work.tick(1)
            value = call(
                member,
                values,
                len(self._findings.examples),
                self._work.memory,
                self._findings.truths,
            )
            if value.defined is None or value.defined.all():
                yield from self._append(_Entry(member.on(*terms), value, 1 + max(depths)))

    def _append(self, entry: _Entry) -> Iterator[_Entry]:
        yield entry
        term, column = entry.term, entry.value.column
        if entry.depth == self._findings.max_depth:
            return
        key = (term.sort, collection_key(column))
        if self._seen.get(key, entry.depth + 1) <= entry.depth:
            return
        self._seen[key] = entry.depth
        self._held += 2 * nbytes(column) + _BYTES_PER_ENTRY
        if self._held > self._work.memory:
            raise BudgetSpentError("memory")
        self._queues[term.sort].append(entry)
        self._order.append(entry)
        for operator in self._vocabulary.operators:
            if (
                operator.fit
                and operator.inputs == (term.sort,)
                and self._has_room(operator, entry.depth)
            ):
                yield from self._apply(operator, (entry,))


def _equally_long(left: Value, right: Value) -> bool:
    return np.array_equal(left.column.lengths, right.column.lengths)


def _tuples(
    sorts: tuple[Sort, ...], entry: _Entry, known: dict[Sort, list[_Entry]]
) -> Iterator[tuple[_Entry, ...]]:
    """Each tuple in which this entry is the first of the deepest arguments."""
    for place, sort in enumerate(sorts):
        if sort == entry.term.sort:
            before = ([e for e in known[s] if e.depth < entry.depth] for s in sorts[:place])
            yield from product(*before, [entry], *(known[s] for s in sorts[place + 1 :]))
