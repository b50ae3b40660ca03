"""What covering works with: tests and sources, on examples or on their cells."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from ...core.boards import Boards, Bools, Ints, Words, pack_rows
from ...core.columns import Column, Maps, grid_of
from ...core.examples import Inputs, take_inputs
from ...core.operators import BOOL, INT, MAP, MASK, Operator, Sort
from . import tuning
from .choices import Choices, by_total_size
from .cuts import cuts
from .decision_lists import Gates
from .enumeration import Bank, Shortcuts
from .findings import Findings
from .formulas import formulas
from .natives import choice
from .predicates import Pool, Predicates, gathered, least, ones, packed
from .probes import cellwise_of
from .relations import Joiner, joins, relations_of
from .terms import FALSE, TRUE, Evaluator, Term, literal, unapplied
from .vocabulary import Vocabulary
from .work import Work

_SHARE = 0.2  # of the memory budget, for one bank


class Pieces(NamedTuple):
    """The bits of a test are where it holds, and those of a source or base where it is right."""

    tests: Predicates
    sources: Predicates
    bases: Predicates
    units: Words
    gates: Gates
    overrule: Callable[[Term, Term, Term], Term | None]  # (test, source, otherwise)


def truth_pieces(tests: Predicates, labels: Bools, gates: Gates) -> Pieces:
    units, pool = packed(np.ones(len(labels), np.bool_)), Pool()
    pool.add(tests)
    sources = Predicates.listed([FALSE, TRUE], np.hstack([packed(~labels), packed(labels)]))
    tests = _signed(pool.tests if pool else tests, units, gates)
    return Pieces(tests, sources, sources, units, gates, partial(_decided, gates))


def _decided(gates: Gates, test: Term, source: Term, otherwise: Term) -> Term | None:
    """Of truths or of masks: the source where the test holds."""
    if otherwise.is_literal and otherwise != source:
        return gates.signed(test, source == FALSE)
    return gates.apply(lambda x, y: source == TRUE if y else x, otherwise, test)


class RowPieces:
    """For classes and numbers, on some rows. The tests are those of a Boolean search."""

    def __init__(self, vocabulary: Vocabulary, findings: Findings, work: Work, rows: Ints) -> None:
        self._findings, self._work, self._goal = findings, work, vocabulary.goal
        inputs, self._labels = (
            take_inputs(findings.examples.inputs, rows),
            findings.examples.labels[rows],
        )
        self._evaluator = Evaluator(inputs, memory=work.memory, labels=findings.truths[rows])
        self._pool, self._gates = Pool(), Gates(vocabulary.facts.gates)
        self._values = self._bank(vocabulary.without(choice(self._goal)))
        self._tests: Bank | None = None
        if BOOL in vocabulary.least_size:
            # Rules join tests themselves, and more plainly than by counting them.
            testing = Vocabulary(vocabulary.table, inputs).without(vocabulary.facts.indicator)
            self._start_tests(testing)

    def _start_tests(self, testing: Vocabulary) -> None:
        self._tests, self._relations = self._bank(testing), relations_of(testing)
        self._joiner = Joiner(self._tests, self._work)
        for size in 0, 1:
            if self._tests.grow(BOOL, size, np.inf):
                self._pool.add(self._tests.verdicts(size))
        classes, counts = np.unique(self._labels, return_counts=True)
        rows, most = np.arange(len(self._labels)), tuning.MOST_CLASSES
        for label in classes[least(-counts, most if self._goal == INT else tuning.MOST_NAMES)]:
            self._pool.add(cuts(testing, self._evaluator, self._labels == label, rows, self._work))

    def _bank(self, vocabulary: Vocabulary) -> Bank:
        depth, shortcuts = self._findings.max_depth, Shortcuts.of(vocabulary)
        return Bank(vocabulary, self._evaluator, self._work, depth, _SHARE, shortcuts)

    def pieces(self, allowance: float) -> Iterator[Pieces]:
        if self._tests:
            for tests in joins(
                self._tests, self._joiner, self._relations, allowance, lambda: self._findings.bound
            ):
                self._pool.add(tests)
        sources, units = self._sources(allowance), packed(np.ones(len(self._labels), np.bool_))
        tests = self._pool.tests if self._pool else Predicates.listed([], units[:, :0])
        tests = tests.take(np.arange(min(len(tests.sizes), tuning.MOST_TESTS)))
        overrule = unapplied(choice(self._goal)).on
        yield Pieces(
            _signed(tests, units, self._gates), sources, sources, units, self._gates, overrule
        )

    def _sources(self, allowance: float) -> Predicates:
        bank, labels = self._values, self._labels
        for size in count():
            if size > min(self._findings.bound, bank.horizon):
                break
            if not bank.grow(self._goal, size, allowance * tuning.SOURCE_SHARE):
                break
        terms = list(map(literal, np.unique(labels).tolist()))
        if self._goal == INT:
            terms += formulas(bank, labels)
        right = np.array([self._evaluator.value(term).column == labels for term in terms])
        found = [Predicates.listed(terms, pack_rows(right).T)]
        if len(store := bank.stores[self._goal]):
            right = store.terms.column.reshape(len(store), -1) == labels
            found.append(_listed(bank, self._goal, np.arange(len(store)), pack_rows(right).T))
        sources = gathered(found)
        return sources.take(np.flatnonzero(ones(sources.bits)))


class CellPieces:
    """For masks and maps. A test is a mask.

    Where the labels have another shape than the inputs, or lie nearer to some image of them, that
    image is first made an input in its turn.
    """

    def __init__(self, vocabulary: Vocabulary, findings: Findings, work: Work) -> None:
        self._vocabulary, self._findings, self._work = vocabulary, findings, work
        self._labels, self._goal = findings.examples.labels, vocabulary.goal
        gates, self._painter = cellwise_of(vocabulary.table)
        self._gates, self._round = Gates(gates), 0
        grid = grid_of(self._labels).filled()
        self._words = np.flatnonzero(grid.words)
        self._area, self._units = grid.words, grid.words.reshape(-1, 1)[self._words]

    def pieces(self, allowance: float) -> Iterator[Pieces]:
        given = {term: term for term in self._vocabulary.inputs}
        self._round += 1  # each takes more images, since the banks soon stop growing
        if not (whole := self._stage(given, allowance)):
            return
        yield whole
        if self._goal == MAP:
            for images in self._images(whole.bases):
                named = {Term(f"?{n}", MAP): image for n, image in enumerate(images)}
                if staged := self._stage(named, allowance * tuning.STAGE_SHARE):
                    tests = gathered([whole.tests, staged.tests])
                    yield staged._replace(
                        tests=tests, sources=gathered([whole.sources, staged.sources])
                    )

    def _images(self, bases: Predicates) -> Iterator[list[Term]]:
        """If the shape changes, the smallest together; then the nearest to the labels, alone."""
        errors = ones(self._units & ~bases.bits)
        nearest = least(
            errors * (1 + tuning.IMAGE_PRICE * bases.sizes), tuning.IMAGES * self._round
        )
        if smallest := bases.sizes.min():
            places = np.flatnonzero(bases.sizes == smallest)[: tuning.JOINT_IMAGES]
            if len(places) > 1 or places[0] not in nearest:
                yield [bases.term(n) for n in places.tolist()]
        yield from ([bases.term(n)] for n in nearest.tolist() if bases.sizes[n])

    def _stage(self, given: dict[Term, Term], allowance: float) -> Pieces | None:
        evaluator = Evaluator(self._findings.examples.inputs)
        inputs = {name.name: evaluator.value(term).column for name, term in given.items()}
        vocabulary = Vocabulary(self._vocabulary.table, inputs, self._labels)
        bank = ThriftyBank(vocabulary.without(self._painter), inputs, self._work, allowance)
        # Two more operators than the smallest term of the right shape has.
        extra, size, top = min(term.size for term in given.values()), 0, tuning.LARGEST_IMAGE
        while size <= (top if self._goal == MAP else tuning.LARGEST_MASK):
            bank.grow(self._goal, size, np.inf)
            bases = self._on_cells(bank, self._goal, given, self._agreement)
            if len(bases.sizes):
                top = min(top, int(bases.sizes.min()) - extra + 2)
            size += 1
        if MASK in vocabulary.least_size and MASK in vocabulary.steps_to_goal and len(bases.sizes):
            bank.grow(MASK, tuning.LARGEST_MASK, np.inf)
        if not len(bases.sizes):
            return None
        tests = self._on_cells(bank, MASK, given, lambda masks: self._blocks(masks.words))
        tests, units = _signed(tests, self._units, self._gates), self._units
        if self._goal == MAP:
            return Pieces(tests, bases, bases, units, self._gates, self._paint)
        held = self._blocks(self._labels.words)
        sources = Predicates.listed([FALSE, TRUE], np.hstack([units & ~held, held]))
        return Pieces(tests, sources, bases, units, self._gates, partial(_decided, self._gates))

    def _on_cells(
        self, bank: Bank, sort: Sort, given: dict[Term, Term], bits: Callable[[Column], Words]
    ) -> Predicates:
        """The terms that have the labels' shape on every example."""
        if not len(bank.stores.get(sort, ())):
            return Predicates.listed([], self._units[:, :0])
        column = bank.stores[sort].terms.column
        area = grid_of(column).filled().words.reshape(len(self._area), -1, bank.height)
        places = np.flatnonzero((area == self._area[:, None]).all(axis=(0, 2)))
        found = _listed(bank, sort, places, bits(column).take(places, 1))
        extra = min(term.size for term in given.values())
        return Predicates.of(
            found.bits,
            found.sizes + extra,
            lambda place, _: found.term(place).replace(given),
            np.arange(len(places)),
        )

    def _blocks(self, words: Words) -> Words:
        """From a block of boards for each term, to a column of units."""
        blocks = words.reshape(len(words), -1, self._area.shape[1]).transpose(0, 2, 1)
        return blocks.reshape(self._area.size, -1)[self._words]

    def _agreement(self, values: Boards | Maps) -> Words:
        if isinstance(values, Boards):
            return self._units & ~(self._blocks(values.words) ^ self._blocks(self._labels.words))
        right: Words = np.bitwise_or.reduce(
            [
                self._blocks(values.cells(symbol).words) & self._blocks(plane.words)
                for symbol, plane in self._labels.planes.items()
            ]
        )
        return right

    def _paint(self, test: Term, source: Term, otherwise: Term) -> Term | None:
        return unapplied(self._painter).on(otherwise, test, source) if self._painter else None


class ThriftyBank(Bank):
    """Each operator takes as many of its first choices as the allowance pays for.

    One that mixes maps with other sorts takes only the inputs as maps, for there are too many.
    A large family of masks waits its turn, since some member is apt to fit by luck.
    """

    def __init__(
        self, vocabulary: Vocabulary, inputs: Inputs, work: Work, allowance: float
    ) -> None:
        wide = (o for o in vocabulary.operators if o.output == MASK and MAP not in o.inputs)
        delays = {o: 1 for o in wide if len(vocabulary.members[o]) > tuning.GROWTH}
        shortcuts = Shortcuts.of(vocabulary)._replace(delays=delays)
        super().__init__(vocabulary, Evaluator(inputs), work, None, _SHARE, shortcuts)
        self._allowance = allowance

    def _choices(self, operator: Operator, total: int) -> Iterator[Choices]:
        choices = super()._choices(operator, total)
        if MAP in operator.inputs and {operator.output, *operator.inputs} != {MAP}:
            given = copy(self.stores[MAP])
            given.sizes = given.sizes[: given.ends[0]]
            stores = [given if sort == MAP else self.stores[sort] for sort in operator.inputs]
            choices = iter([by_total_size(stores, total, total)])
        most = int(self._allowance / self._cost(operator) / max(self._spread(operator), 1))
        if {operator.output, *operator.inputs} == {MAP}:
            most //= tuning.MAP_COST
        return (each.first(most if total else len(each)) for each in choices)


def _listed(bank: Bank, sort: Sort, places: Ints, bits: Words) -> Predicates:
    sizes = bank.stores[sort].sizes[places]
    return Predicates.of(bits, sizes, lambda place, _: bank.term(sort, place), places)


def _signed(tests: Predicates, units: Words, gates: Gates) -> Predicates:
    """With their negations, where the table has one."""
    if not gates.signed(TRUE, 1):
        return tests
    places = np.arange(len(tests.sizes))
    speller = partial(_negated, tests, gates)
    return gathered([tests, Predicates.of(units & ~tests.bits, tests.sizes + 1, speller, places)])


def _negated(tests: Predicates, gates: Gates, place: int, _: int) -> Term:
    negation = gates.signed(tests.term(place), 1)
    assert negation is not None
    return negation
