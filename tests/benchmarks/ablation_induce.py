"""What each part of the concept learner is worth: the same tasks, with that part patched out.

python -m tests.benchmarks.ablation_induce [--only PART ...] [--seed N] [--tasks N] [--limit S]

Each search has `--limit` CPU seconds. Right is a fit that scores 99% on 1,000 unseen boards.
The search is deterministic, so a task is run again only if it called the part.
"""

import argparse
import time
from contextlib import ExitStack
from itertools import islice
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import worldsdsl
from tests.benchmarks import concepts
from tests.benchmarks.induce import NOISE, flipped, operators, table, task
from tests.benchmarks.induce_random import random_tasks
from worldsdsl.core import budget
from worldsdsl.engines.induce import cegis, combiner, decision_lists
from worldsdsl.engines.induce.deep_search import Shortlist
from worldsdsl.engines.induce.enumeration import Bank
from worldsdsl.engines.induce.local_search import LocalSearch


def nothing(*_):
    return ()


def random_rows(working, rng):
    return np.sort(rng.sample(range(len(working.labels)), len(HARD_ROWS(working, rng))))


HARD_ROWS = cegis.hard_rows
# What to patch, and what stands in for it.
PARTS = {
    "climb": (LocalSearch, "climb", nothing),
    "sweeps": (LocalSearch, "_sweep", nothing),
    "pruning": (LocalSearch, "prune", nothing),
    "shortening": (combiner.Combiner, "_shortened", nothing),
    "two_rules": (decision_lists, "_two_rules", nothing),
    "shortlist": (Shortlist, "promote", nothing),
    "rests": (Shortlist, "_rests", nothing),
    "hard_examples": (cegis, "hard_rows", random_rows),
    "delays": (Bank, "shortcuts", lambda bank: bank._shortcuts),
    "equivalences": (combiner, "equivalences", nothing),
    "pairs": (decision_lists.Gates, "pairs", nothing),
    "deep_search": (cegis.Cegis, "_search_deep", nothing),
}


class Run(NamedTuple):
    right: bool
    seconds: float
    size: int  # 0 if nothing fits


def task_sets(seed, count):
    """Each task is a training set, a test set and a tolerance."""
    drawn = [each[1:] for each in islice(random_tasks(operators(), seed), count + count // 4)]
    return {
        "Named": [(*task(each, seed), 0) for each in concepts.CONCEPTS + concepts.HARDER],
        "Random": [(*each, 0) for each in drawn[:count]],
        "Noisy": [(*flipped(*each, seed), NOISE) for each in drawn[count:]],
    }


def run(train, test, tolerance, limit):
    began = time.process_time()
    concept = worldsdsl.induce(train, None, operators(), limit, tolerance)
    seconds = time.process_time() - began
    return Run(
        concept.fits and concept.accuracy(test) >= 0.99, seconds, concept.size * concept.fits
    )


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
    parser.add_argument("--seed", type=int, default=1300)
    parser.add_argument("--tasks", type=int, default=60, help="random concepts")
    parser.add_argument("--limit", type=float, default=3)
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)  # so that load changes nothing
    sets = task_sets(options.seed, options.tasks)
    print("Each cell: tasks right, CPU time, and operators added to the fits.\n")
    head = ["Left out", *(f"{name}, of {len(tasks)}" for name, tasks in sets.items())]
    table(head, rows(list(sets.values()), options))


if __name__ == "__main__":
    main()
