"""What each part of the concept learner is worth: the same tasks, with that part patched out.

python -m tests.benchmarks.ablation_induce [--only PART ...] [--seed N] [--tasks N] [--limit S]

Each search has `--limit` CPU seconds. Right is a fit that scores 99% on 1,000 unseen boards.
The search is deterministic, so a task is run again only if it called the part.
"""

import argparse
import random
import time
from contextlib import ExitStack
from itertools import islice, product
from operator import and_, or_, xor
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import worldsdsl
from tests.benchmarks import concepts
from tests.benchmarks.induce import NOISE, flipped, operators, table, task
from tests.benchmarks.induce_random import RAREST, random_tasks
from worldsdsl.core import budget
from worldsdsl.core.examples import Examples
from worldsdsl.engines.induce import cegis, combiner, decision_lists
from worldsdsl.engines.induce.deep_search import Shortlist
from worldsdsl.engines.induce.enumeration import Bank
from worldsdsl.engines.induce.local_search import LocalSearch


def nothing(*_):
    return ()


# What to patch, and what stands in for it.
PARTS = {
    "climb": (LocalSearch, "climb", nothing),
    "pruning": (LocalSearch, "prune", nothing),
    "shortening": (combiner.Combiner, "_shortened", nothing),
    "shortlist": (Shortlist, "promote", nothing),
    "delays": (Bank, "shortcuts", lambda bank: bank._shortcuts),
    "equivalences": (combiner, "equivalences", nothing),
    "pairs": (decision_lists.Gates, "pairs", nothing),
    "deep_search": (cegis.Cegis, "_search_deep", nothing),
}


class Run(NamedTuple):
    right: bool
    seconds: float
    size: int  # 0 if nothing fits


def formula(rng, rows):
    """Labels from and, or and xor over three to five comparisons and flags."""
    a, b, c, d, x, y, z = np.array([list(row.values()) for row in rows]).T
    atoms = [a > 0, b > 0, c > 0, d > 0, x < y, y < z, x == z, x + y < z, x + z == y, x + x > y]
    parts = [atom ^ (rng.random() < 0.3) for atom in rng.sample(atoms, rng.choice((3, 4, 5)))]
    while len(parts) > 1:
        rng.shuffle(parts)
        parts.append(rng.choice([and_, and_, or_, or_, xor])(parts.pop(), parts.pop()))
    return parts[0]


def sensor_tasks(seed):
    rng = random.Random(seed)
    readings = product(*[(False, True)] * 4, *[range(8)] * 3)
    every = [dict(zip("abcdxyz", each, strict=True)) for each in readings]
    while True:
        rows = rng.sample(every, 1200)
        labels = formula(rng, rows)
        if RAREST <= labels.mean() <= 1 - RAREST:
            yield Examples.of(rows[:200], labels[:200]), Examples.of(rows[200:], labels[200:])


def task_sets(seed, count):
    """Each task is a training set, a test set, a library and a tolerance."""
    boards = operators()
    arithmetic = worldsdsl.load("std.arithmetic").operators("Arithmetic")
    drawn = (each[1:] for each in random_tasks(boards, seed))
    named = concepts.CONCEPTS + concepts.HARDER
    return {
        "Named": lambda: [(*task(each, seed), boards, 0) for each in named],
        "Random": lambda: [(*each, boards, 0) for each in islice(drawn, count)],
        "Noisy": lambda: [(*flipped(*e, seed), boards, NOISE) for e in islice(drawn, count // 4)],
        "Sensors": lambda: [(*e, arithmetic, 0) for e in islice(sensor_tasks(seed), count // 2)],
    }


def run(train, test, library, tolerance, limit):
    began = time.process_time()
    concept = worldsdsl.induce(train, None, library, limit, tolerance)
    seconds = time.process_time() - began
    right = concept.fits and concept.accuracy(test) >= 0.99
    return Run(right, seconds, concept.size * concept.fits)


def traced(each, limit):
    """A run with every part, and the names of those that it called."""
    called = set()

    def noting(name, function):
        return lambda *arguments: called.add(name) or function(*arguments)

    with ExitStack() as stack:
        for name, (owner, attribute, _) in PARTS.items():
            noted = noting(name, getattr(owner, attribute))
            stack.enter_context(patch.object(owner, attribute, noted))
        return run(*each, limit), called


def cell(runs, whole):
    both = [(a.size, b.size) for a, b in zip(runs, whole, strict=True) if a.size and b.size]
    right, seconds = sum(r.right for r in runs), sum(r.seconds for r in runs)
    return f"{right}, {seconds:.1f} s, {sum(a - b for a, b in both):+}"


def rows(sets, options):
    traces = [[traced(each, options.limit) for each in tasks] for tasks in sets]
    wholes = [[whole for whole, _ in trace] for trace in traces]
    yield "nothing", *map(cell, wholes, wholes)
    for name in options.only or PARTS:
        with patch.object(*PARTS[name]):
            results = [
                [
                    run(*each, options.limit) if name in called else whole
                    for each, (whole, called) in zip(tasks, trace, strict=True)
                ]
                for tasks, trace in zip(sets, traces, strict=True)
            ]
        yield name, *map(cell, results, wholes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS)
    parser.add_argument("--sets", nargs="+", choices=["Named", "Random", "Noisy", "Sensors"])
    parser.add_argument("--seed", type=int, default=1300)
    parser.add_argument("--tasks", type=int, default=60, help="random concepts")
    parser.add_argument("--limit", type=float, default=3)
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)  # so that load changes nothing
    makers = task_sets(options.seed, options.tasks)
    sets = {name: makers[name]() for name in options.sets or makers}
    print("Each cell: tasks right, CPU time, and operators added to the fits.\n")
    head = ["Left out", *(f"{name}, of {len(tasks)}" for name, tasks in sets.items())]
    table(head, rows(list(sets.values()), options))


if __name__ == "__main__":
    main()
