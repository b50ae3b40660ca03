"""Random well-typed concepts over an operator table, with examples of each."""

import random
from functools import cache
from itertools import product

from tests.benchmarks.concepts import legal, random_grid
from worldsdsl.core.examples import Examples, read_inputs
from worldsdsl.core.operators import BOOL, is_list
from worldsdsl.engines.induce.terms import Evaluator, splits_up
from worldsdsl.engines.induce.vocabulary import Vocabulary

RAREST = 0.2  # a concept is drawn again if either label is rarer than this


class Sampler:
    """Each operator that can give the size is as likely as another, and so is each division."""

    def __init__(self, vocabulary, rng):
        self.vocabulary, self.rng = vocabulary, rng
        self.plans = cache(self.plans)

    def term(self, sort, size, split=None):
        """With `split`, a list descends from that term, which `size` then leaves out."""
        if size == 0:
            leaves = [split] if split else self.vocabulary.inputs
            return self.rng.choice([leaf for leaf in leaves if leaf.sort == sort])
        return self.built(self.plans(sort, size, split and split.sort), split)

    def built(self, plans, split=None):
        operator = self.rng.choice(list(plans))
        shared, sizes = self.rng.choice(plans[operator])
        if shared:
            split = self.built(self.splits(operator.inputs[-1], shared))
        arguments = [
            self.term(sort, size, split if is_list(sort) else None)
            for sort, size in zip(operator.inputs, sizes, strict=True)
        ]
        return self.rng.choice(self.vocabulary.members[operator]).on(*arguments)

    def exists(self, sort, size, root=None):
        if size == 0:
            return sort in ([root] if root else [leaf.sort for leaf in self.vocabulary.inputs])
        return bool(self.plans(sort, size, root))

    def splits(self, sort, size):
        return {o: ways for o, ways in self.plans(sort, size, None).items() if splits_up(o)}

    def plans(self, sort, size, root):
        """For each operator, every (size of a new shared split, sizes of the arguments)."""
        operators = (o for o in self.vocabulary.operators if o.output == sort)
        ways = {o: list(self.ways(o, size - 1, root)) for o in operators}
        return {o: each for o, each in ways.items() if each and not (root and splits_up(o))}

    def ways(self, operator, total, root):
        shares = [0]
        if operator in self.vocabulary.facts.aligned and not root:
            root = operator.inputs[-1]
            shares = [size for size in range(1, total + 1) if self.splits(root, size)]
        for shared, *sizes in product(shares, *[range(total + 1)] * len(operator.inputs)):
            if shared + sum(sizes) == total and all(
                self.exists(sort, size, root if is_list(sort) else None)
                for sort, size in zip(operator.inputs, sizes, strict=True)
            ):
                yield shared, sizes


def random_tasks(table, seed, sizes=(10, 20), train=200, test=1000):
    """Endless (concept, training set, test set); the concept's terminals fit the training set."""
    rng = random.Random(seed)
    drawn = filter(legal, (random_grid(rng, 8, 8) for _ in range(2 * (train + test))))
    grids = list(dict.fromkeys(tuple(map("".join, grid)) for grid in drawn))
    sampler = Sampler(Vocabulary(table, read_inputs(grids)), rng)
    while True:
        rng.shuffle(grids)
        seen, unseen = grids[:train], grids[train : train + test]
        term = _balanced_term(sampler, Evaluator(read_inputs(seen)), rng.randint(*sizes))
        yield term, _labelled(seen, term), _labelled(unseen, term)


def _balanced_term(sampler, evaluator, size):
    while True:
        term = sampler.term(BOOL, size)
        if RAREST <= evaluator.holds(term).mean() <= 1 - RAREST:
            return evaluator.frozen(term)


def _labelled(grids, term):
    return Examples.of(grids, Evaluator(read_inputs(grids)).holds(term))
