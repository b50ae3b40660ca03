"""Relations: small compositions that end in `bool`, run over the bank without being stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from ...core.boards import Ints, pack_rows
from ...core.operators import BOOL, INT, Operator, Sort, is_list
from . import tuning
from .choices import by_total_size
from .enumeration import Bank, defined_blocks
from .predicates import Predicates
from .probes import behaviours, can_probe
from .terms import Evaluator, Term
from .vocabulary import Vocabulary
from .work import Work

_TESTS_AT_ONCE = 20_000
_LEAST_JOIN = 3  # operators that a join adds to a term


@dataclass(frozen=True)
class Relation:
    template: Term
    holes: tuple[Term, ...]
    symmetric: bool
    share: float  # of the allowance, divided by the passes that it makes over its arguments


def relations_of(vocabulary: Vocabulary) -> list[Relation]:
    """Tests of one term, tests of two, and tests of what an operator makes of two."""
    relations = [
        Relation(head, (Term("x", sort),), False, min(share * tuning.LONE_SHARE, 1))
        for sort in vocabulary.least_size
        for head, share in _heads(vocabulary, Term("x", sort))
    ]
    seen: set[tuple[Sort, bytes]] = set()
    # Of templates that behave alike, the smallest is kept.
    for pair in sorted(_pair_relations(vocabulary), key=lambda relation: relation.template.size):
        template, (x, y), symmetric = pair.template, pair.holes, pair.symmetric
        if x.sort == y.sort and can_probe(x.sort) and _is_plain(template):
            plain, swapped = behaviours(template, x.sort)
            if len(set(plain)) > 1 and ((x.sort, plain) in seen or _separable(template, x, y)):
                continue
            seen |= {(x.sort, plain), (x.sort, swapped)}
            symmetric = plain == swapped
        relations.append(replace(pair, symmetric=symmetric))
    return sorted(relations, key=lambda relation: relation.template.size)


def _pair_relations(vocabulary: Vocabulary) -> Iterator[Relation]:
    for operator in vocabulary.operators:
        if len(operator.inputs) == 2 and BOOL not in operator.inputs:
            x, y = holes = Term("x", operator.inputs[0]), Term("y", operator.inputs[1])
            symmetric = operator in vocabulary.facts.commutative
            for template, share in _pair_tests(vocabulary, operator, x, y):
                yield Relation(template, holes, symmetric, share)


def _separable(test: Term, x: Term, y: Term) -> bool:
    """Whether a test of a result is only a connective between the same test of each argument."""
    if [body.sort for body in test.arguments] != [x.sort]:
        return False
    whole, left, right = (behaviours(t, x.sort)[0] for t in (test, test.on(x), test.on(y)))
    return len(set(zip(whole, left, right, strict=True))) == len(set(zip(left, right, strict=True)))


def _is_plain(template: Term) -> bool:
    return not any(p.parameters or (p.operator and p.operator.fit) for p in template.parts())


def _pair_tests(
    vocabulary: Vocabulary, operator: Operator, x: Term, y: Term
) -> Iterator[tuple[Term, float]]:
    for body, share in _applied(vocabulary, operator, x, y):
        if body.sort == BOOL:
            yield body, share
        elif not any(map(is_list, (*operator.inputs, body.sort))):
            yield from ((head, share * part) for head, part in _heads(vocabulary, body))
            for test in vocabulary.operators:
                if test.output == BOOL and test.inputs == (body.sort, x.sort):
                    again = _applied(vocabulary, test, body, x)
                    yield from ((head, share * part) for head, part in again)


def _heads(vocabulary: Vocabulary, body: Term) -> Iterator[tuple[Term, float]]:
    """Tests of a term, and tests of a number measured on it."""
    for operator in vocabulary.operators:
        if operator.inputs != (body.sort,) or body.sort == BOOL:
            continue
        for head, share in _applied(vocabulary, operator, body):
            if head.sort == BOOL:
                yield head, share
            elif head.sort == INT and body.sort != INT:
                yield from ((test, share * part / 2) for test, part in _heads(vocabulary, head))


def _applied(
    vocabulary: Vocabulary, operator: Operator, *arguments: Term
) -> Iterator[tuple[Term, float]]:
    members = vocabulary.members[operator]
    cost = len(members) * (tuning.FIT_COST if operator.fit else 1)
    return ((member.on(*arguments), 1 / cost) for member in members)


class Joiner:
    """Runs relations over a bank, each time on the choices of arguments not yet tried."""

    def __init__(self, bank: Bank, work: Work) -> None:
        self._bank, self._work = bank, work
        self._tried: dict[Relation, Ints] = {}

    def tests(self, relation: Relation, allowance: float, max_size: int) -> Iterator[Predicates]:
        stores = [self._bank.stores[hole.sort] for hole in relation.holes]
        if not all(map(len, stores)):
            return
        work = sum(store.weight for store in stores) + tuning.TEST_WORK
        counts = np.ones(1)
        for store in stores:
            counts = np.convolve(counts, np.bincount(store.sizes))
        share = relation.share * (
            1 if any(is_list(h.sort) for h in relation.holes) else tuning.STREAMING
        )
        affordable = allowance * share * (1 + relation.symmetric) / work
        total = int(np.searchsorted(np.cumsum(counts), affordable, "right")) - 1
        choices = by_total_size(stores, 0, min(total, max_size - relation.template.size))
        tried = np.zeros(max(len(stores[0]), 1), np.int64)
        if (before := self._tried.get(relation)) is not None:
            tried[: len(before)] = before
        choices = choices.starting_at(tried[: len(choices.stops)])
        tried[: len(choices.stops)] = np.maximum(choices.starts, choices.stops)
        self._tried[relation] = tried
        for places in (choices.unordered() if relation.symmetric else choices).batches(
            _TESTS_AT_ONCE
        ):
            yield self._run(relation, places, max(int(tuning.BATCH_WORK / work), 1))

    def _run(self, relation: Relation, places: list[Ints], step: int) -> Predicates:
        bank, holes = self._bank, relation.holes
        sizes = np.full(len(places[0]), relation.template.size)
        for hole, chosen in zip(holes, places, strict=True):
            sizes += _uses(relation.template, hole) * bank.stores[hole.sort].sizes[chosen]
        rows, kept = [], []
        for start in range(0, len(sizes), step):
            some = [chosen[start : start + step] for chosen in places]
            self._work.tick(len(some[0]), int(sizes[start]))
            inputs = {h.name: bank.values(h.sort, p) for h, p in zip(holes, some, strict=True)}
            value = Evaluator(inputs, bank.height, labels=bank.labels).value(relation.template)
            rows.append(pack_rows(value.column.reshape(-1, bank.height)))
            kept.append(start + defined_blocks(value, bank.height))
        tests = Predicates.of(
            np.concatenate(rows).T, sizes, partial(self._spell, relation), *places
        )
        return tests.take(np.concatenate(kept))

    def _spell(self, relation: Relation, *places: int) -> Term:
        pairs = zip(relation.holes, places, strict=False)
        return relation.template.replace({h: self._bank.term(h.sort, p) for h, p in pairs})


def joins(
    bank: Bank,
    joiner: Joiner,
    relations: list[Relation],
    allowance: float,
    bound: Callable[[], int],
) -> Iterator[Predicates]:
    """Grow the bank as far as is allowed, and run the relations over what is new in it."""
    paired = (hole.sort for r in relations if len(r.holes) == 2 for hole in r.holes)
    lone = (r.holes[0].sort for r in relations if len(r.holes) == 1)
    for sort in lone:
        bank.grow(sort, 0, np.inf)
    given = (term.sort for term in bank.vocabulary.inputs if is_list(term.sort))
    for sort in dict.fromkeys([*given, *(sort for sort in paired if not is_list(sort))]):
        for size in count(bank.stores[sort].top + 1):
            room = bound() - (1 if is_list(sort) else _LEAST_JOIN)
            if size > min(room, bank.horizon) or not bank.grow(sort, size, allowance):
                break
    for relation in relations:
        yield from joiner.tests(relation, allowance, bound())


def _uses(template: Term, hole: Term) -> int:
    return (template == hole) + sum(_uses(argument, hole) for argument in template.arguments)
