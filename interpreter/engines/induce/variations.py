"""The variations of a test: each part in turn gives way to the small terms that can be built on it.

This is a variable neighbourhood search (Mladenović and Hansen, 1997). Banks that start from the
part supply the terms, and the rest of the test is run on all of them together. A first visit mixes
the part with the inputs. A second wraps it, as in picking out some of its pieces. A third does
both.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress

import numpy as np

from ...core.boards import Ints, Words, pack_rows
from ...core.columns import take_blocks
from ...core.examples import board_words
from ...core.operators import BOOL, Sort, is_list
from . import tuning
from .edits import hole_for, holed
from .enumeration import Bank, Shortcuts, defined_blocks
from .equivalence import weight
from .predicates import Predicates, least
from .terms import Evaluator, Term, TooLargeError, splits_up
from .vocabulary import Vocabulary
from .work import Work
from .working_set import WorkingSet

_SHARE = 0.1  # of the memory budget, for one bank


class Variations:
    def __init__(self, working: WorkingSet, vocabulary: Vocabulary, work: Work) -> None:
        self._working, self._vocabulary, self._work = working, vocabulary, work
        self._banks: dict[Hashable, Bank] = {}  # tests have most parts in common
        self._step = tuning.STEP_WORK * max(board_words(working.inputs), 1)
        self._merged = {o.output for o in vocabulary.operators if o.inputs == (o.output,) * 2}

    def best(self, test: Term, visit: int) -> Iterator[Predicates]:
        """A few for each part."""
        allowance = self._step * tuning.GROWTH ** max(visit - 1, 0)
        for part, template in holed(test):
            if self._vocabulary.can_pair(template):
                for vocabulary, radius in self._neighbourhoods(part, template, visit):
                    with suppress(TooLargeError):
                        yield self._filled(template, part, vocabulary, radius, allowance)

    def _neighbourhoods(
        self, part: Term, template: Term, visit: int
    ) -> Iterator[tuple[Vocabulary, int]]:
        """What to build on, and how many operators. New splits are dear, so they come later."""
        whole = self._vocabulary
        plain = whole.without(*filter(splits_up, whole.operators))
        if not whole.can_pair(template.replace({hole_for(part): Term("other", part.sort)})):
            whole = plain
        near = [*(a for argument in part.arguments for a in (*argument.arguments, argument)), part]
        listed, merged = is_list(part.sort), part.sort in self._merged - {BOOL}
        if visit == 0 and merged:
            yield plain.starting_from([*whole.inputs, *near]), tuning.NEAR_RADIUS - listed
        if visit == 0 and (listed or not merged):
            yield whole.chains().starting_from(near), tuning.NEAR_RADIUS - 1 - listed
        if visit > 0 and merged and not listed:
            yield whole.chains().starting_from([part]), tuning.RADIUS
        if visit + listed > 1:
            yield whole.starting_from([*whole.inputs, *near]), tuning.RADIUS

    def _filled(
        self, template: Term, part: Term, vocabulary: Vocabulary, radius: int, allowance: float
    ) -> Predicates:
        hole = hole_for(part)
        varying = _varying(template, hole)
        cost = sum(self._cost(each.replace({hole: part})) for each in varying)
        most = 1 + int(allowance / cost)
        bank = self._bank(vocabulary, part.sort, radius, allowance, most)
        places = np.arange(min(len(bank.stores[part.sort]), most))
        fixed = (a for each in varying[1:] for a in each.arguments if a not in varying)
        names = {each: Term(f"?{number}", each.sort) for number, each in enumerate(fixed)}
        rest, step = template.replace(names), 1 + int(tuning.BATCH_WORK * len(varying) / cost)
        batches = np.split(places, range(step, len(places), step))
        runs = [self._run(rest, names, bank, part.sort, batch) for batch in batches]
        bits, places = (np.concatenate(each, axis=-1) for each in zip(*runs, strict=True))
        best = self._hopeful(bits, bank.stores[part.sort].sizes[places])
        terms = [template.replace({hole: bank.term(part.sort, n)}) for n in places[best].tolist()]
        return Predicates.listed(terms, bits[:, best])

    def _cost(self, part: Term) -> float:
        dear = part.operator and (part.operator.fit or splits_up(part.operator))
        return weight(self._working.evaluator.value(part).column) * (tuning.FIT_COST if dear else 1)

    def _bank(
        self, vocabulary: Vocabulary, sort: Sort, radius: int, allowance: float, most: int
    ) -> Bank:
        key = *vocabulary.inputs, *vocabulary.operators
        if sum(bank.nbytes for bank in self._banks.values()) > _SHARE * self._work.memory:
            self._banks.clear()
        if key not in self._banks:
            evaluator, shortcuts = self._working.evaluator, Shortcuts.of(vocabulary)
            self._banks[key] = Bank(vocabulary, evaluator, self._work, None, _SHARE, shortcuts)
        bank = self._banks[key]
        bank.grow(sort, 0, np.inf)
        for size in range(1, radius + 1):
            if len(bank.stores[sort]) > most or not bank.grow(sort, size, allowance):
                break
        return bank

    def _run(
        self, rest: Term, names: dict[Term, Term], bank: Bank, sort: Sort, places: Ints
    ) -> tuple[Words, Ints]:
        """The verdicts with each term in the hole, and the terms that give any."""
        working, height = self._working, bank.height
        self._work.tick(len(places))
        inputs = {"?": bank.values(sort, places)} | {
            name.name: take_blocks(working.evaluator.value(part).column, 0 * places, height)
            for part, name in names.items()
        }
        evaluator = Evaluator(inputs, height, working.memory, working.labels)
        value = evaluator.value(rest)
        kept = defined_blocks(value, height)
        return pack_rows(value.column.reshape(-1, height)[kept]).T, places[kept]

    def _hopeful(self, bits: Words, sizes: Ints) -> Ints:
        """Those that say most of the labels, and different ones that say most for their size."""
        left = self._working.target.label_bits(bits)
        distinct = np.unique(left, return_index=True)[1]
        scores = (left / tuning.OPERATOR_BITS + sizes)[distinct]
        return np.union1d(least(left, tuning.PROPOSALS), distinct[least(scores, tuning.PROPOSALS)])


def _varying(template: Term, hole: Term) -> list[Term]:
    """The hole, and then the parts whose values depend on it."""
    varying = [hole]
    for part in template.parts():
        if any(a in varying for a in part.arguments):
            varying.append(part)
    return varying
