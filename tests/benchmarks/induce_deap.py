"""The peer: strongly typed genetic programming with DEAP, on the same compiled bitboard kernels.

Subtrees are cached, a test counts with its negation, and a stagnant population starts afresh.
"""

import operator
import random
import time
import warnings
from functools import cache

import numpy as np
from deap import algorithms, base, gp, tools

from tests.benchmarks.induce_random import Sampler
from worldsdsl.core.operators import BOOL, MAP
from worldsdsl.engines.induce.decision_lists import Gates
from worldsdsl.engines.induce.terms import Evaluator
from worldsdsl.engines.induce.vocabulary import Vocabulary

POPULATION = 200
STAGNATION = 15
MAX_NODES = 30
PARSIMONY = 0.25  # wrong examples that one node is worth


class Fitness(base.Fitness):
    weights = (-1.0,)


class Individual(gp.PrimitiveTree):
    def __init__(self, nodes):
        super().__init__(nodes)
        self.fitness = Fitness()


class Finished(Exception):
    pass


class Evolution:
    def __init__(self, examples, table, seconds, seed):
        random.seed(seed)
        self.deadline = time.process_time() + seconds
        self.labels, self.evaluator = examples.labels, Evaluator(examples.inputs)
        self.vocabulary = Vocabulary(table, examples.inputs)
        self.sampler = Sampler(self.vocabulary, random)
        self.gates = Gates(self.vocabulary.facts.gates)
        self.best = (len(self.labels), None)
        self.score = cache(self.score)
        self.declare()

    def declare(self):
        """An operator on the percept itself, such as `Change{"A"}(P)`, is a leaf."""
        self.types = {sort: type(sort, (), {}) for sort in self.vocabulary.least_size}
        self.sorts = {kind: sort for sort, kind in self.types.items()}
        self.primitives = gp.PrimitiveSetTyped("concept", [], self.types[BOOL])
        self.terms, self.nodes = {}, {}
        for members in self.vocabulary.members.values():
            for member in members:
                name, inputs = f"n{len(self.terms)}", member.operator.inputs
                if inputs == (MAP,):
                    self.terms[name] = member.on(*self.vocabulary.inputs)
                    with warnings.catch_warnings(action="ignore"):
                        self.primitives.addTerminal(name, self.types[member.sort], name)
                else:
                    self.terms[name] = member
                    kinds = [self.types[sort] for sort in inputs]
                    self.primitives.addPrimitive(None, kinds, self.types[member.sort], name)
                self.nodes[member] = self.primitives.mapping[name]

    def grow(self, pset=None, type_=None, most=5):
        sort = self.sorts[type_]
        sizes = [size for size in range(1, most + 1) if self.sampler.exists(sort, size)]
        return self.flatten(self.sampler.term(sort, random.choice(sizes)))

    def flatten(self, term):
        node = self.nodes[term.on()]
        return [node, *(n for part in term.arguments[: node.arity] for n in self.flatten(part))]

    def term(self, nodes):
        node = next(nodes)
        term = self.terms[node.name]
        return term.on(*(self.term(nodes) for _ in range(node.arity))) if node.arity else term

    def score(self, term):
        wrong = int(np.count_nonzero(self.evaluator.holds(term) != self.labels))
        errors, negated = min((wrong, 0), (len(self.labels) - wrong, 1))
        if errors < self.best[0]:
            self.best = errors, self.gates.signed(term, negated)
        if not errors or time.process_time() > self.deadline:
            raise Finished
        return errors

    def mutate(self, tree):
        if random.random() < 0.3:
            return gp.mutNodeReplacement(tree, self.primitives)
        return gp.mutUniform(tree, self.grow, self.primitives)

    def evolve(self):
        toolbox, limit = base.Toolbox(), gp.staticLimit(len, MAX_NODES)
        toolbox.register("clone", lambda tree: Individual(tree))
        toolbox.register("mate", limit(gp.cxOnePoint))
        toolbox.register("mutate", limit(self.mutate))
        trees = [Individual(self.grow(None, self.types[BOOL], 10)) for _ in range(POPULATION)]
        record, stale = np.inf, 0
        while stale < STAGNATION:
            for tree in trees:
                tree.fitness.values = (self.score(self.term(iter(tree))) + PARSIMONY * len(tree),)
            elite = max(trees, key=operator.attrgetter("fitness"))
            (cost,) = elite.fitness.values
            record, stale = (cost, 0) if cost < record else (record, stale + 1)
            parents = tools.selTournament(trees, POPULATION - 1, 4)
            trees = [elite, *algorithms.varAnd(parents, toolbox, 0.5, 0.6)]


def evolve(examples, table, seconds, seed=0):
    """The best term found, with its terminals frozen."""
    evolution = Evolution(examples, table, seconds, seed)
    try:
        while True:
            evolution.evolve()
    except Finished:
        return evolution.evaluator.frozen(evolution.best[1])
