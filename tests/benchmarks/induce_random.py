"""Random well-typed concepts over an operator table, with examples of each."""

import random

from tests.benchmarks.concepts import legal, random_grid
from worldsdsl.core.examples import Examples, read_inputs
from worldsdsl.core.operators import BOOL, is_list
from worldsdsl.engines.induce.terms import Evaluator
from worldsdsl.engines.induce.vocabulary import Vocabulary

RAREST = 0.2  # a concept is drawn again if either label is rarer than this


class DeadEndError(Exception):
    pass


def random_term(vocabulary, sort, size, rng, split=None):
    """Each operator that fits is as likely as another, and so is each division of the size.

    With `split`, a list descends from that term, which `size` then leaves out.
    """
    if size == 0:
        leaves = [t for t in ([split] if split else vocabulary.inputs) if t.sort == sort]
        return pick(leaves, rng)
    operators = [o for o in vocabulary.operators if o.output == sort]
    if split:
        operators = [o for o in operators if any(map(is_list, o.inputs))]
    operator = pick(operators, rng)
    size -= 1
    if operator in vocabulary.facts.aligned and not split:
        shared = rng.randint(0, size)
        split = random_term(vocabulary, operator.inputs[-1], shared, rng).split
        size -= split.size
    cuts = [0, *sorted(rng.randint(0, size) for _ in operator.inputs[1:]), size]
    arguments = [
        random_term(vocabulary, each, end - start, rng, split if is_list(each) else None)
        for each, start, end in zip(operator.inputs, cuts, cuts[1:], strict=False)
    ]
    return rng.choice(vocabulary.members[operator]).on(*arguments)


def pick(options, rng):
    if not options:
        raise DeadEndError
    return rng.choice(options)


def sized_term(vocabulary, size, rng):
    while True:
        try:
            return random_term(vocabulary, BOOL, size, rng)
        except DeadEndError:
            continue


def random_tasks(table, seed, sizes=(10, 20), train=200, test=1000):
    """Endless (concept, training set, test set); the concept's terminals fit the training set."""
    rng = random.Random(seed)
    drawn = filter(legal, (random_grid(rng, 8, 8) for _ in range(2 * (train + test))))
    grids = list(dict.fromkeys(tuple(map("".join, grid)) for grid in drawn))
    while True:
        rng.shuffle(grids)
        seen, unseen = grids[:train], grids[train : train + test]
        term = _balanced_term(table, read_inputs(seen), rng.randint(*sizes), rng)
        yield term, _labelled(seen, term), _labelled(unseen, term)


def _balanced_term(table, inputs, size, rng):
    vocabulary, evaluator = Vocabulary(table, inputs), Evaluator(inputs)
    while True:
        term = sized_term(vocabulary, size, rng)
        if RAREST <= evaluator.holds(term).mean() <= 1 - RAREST:
            return evaluator.frozen(term)


def _labelled(grids, term):
    return Examples.of(grids, Evaluator(read_inputs(grids)).holds(term))
