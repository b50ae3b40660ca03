"""Whether `solved` is earned: on coin flips, on the 32 concepts, and on random concepts.

python -m tests.benchmarks.induce_luck [--only SECTION ...] [--seed N] [--tasks N] [--limit SECONDS]

Each search has `--limit` CPU seconds. Right is 99% of 1,000 unseen boards.
"""

import argparse
import random
import time
from collections import Counter
from itertools import islice
from types import SimpleNamespace

import worldsdsl
from tests.benchmarks import concepts
from tests.benchmarks.induce import operators, table, task
from tests.benchmarks.induce_random import random_tasks
from worldsdsl.core import budget

RIGHT = 0.99


def flips(rng, count, bias):
    while True:
        labels = [rng.random() < bias for _ in range(count)]
        if 0 < sum(labels) < count:
            return labels


def boards(rng, count):
    found = {}
    while len(found) < count:
        found[tuple(map("".join, concepts.random_grid(rng, 6, 6)))] = None
    return list(found)


def readings(rng, count):
    return [{"a": n % 20, "b": n // 20} for n in rng.sample(range(400), count)]


def coins(options):
    """Half of the coins are fair, and half fall positive one time in five."""
    rng = random.Random(options.seed)
    kinds = {
        "Induce2010": (boards, operators()),
        "Spatial": (boards, worldsdsl.load("std.spatial").operators("Spatial")),
        "Arithmetic": (readings, worldsdsl.load("std.arithmetic").operators("Arithmetic")),
    }

    def cell(count, draw, library):
        tasks = (
            (draw(rng, count), flips(rng, count, (0.5, 0.2)[number % 2]))
            for number in range(options.tasks // 5)
        )
        found = [worldsdsl.induce(*each, library, options.limit / 4) for each in tasks]
        solved = sum(concept.stop == "solved" for concept in found)
        return f"{solved} solved, {sum(concept.fits for concept in found)} fit, of {len(found)}"

    rows = ([n, *(cell(n, *kind) for kind in kinds.values())] for n in (4, 8, 12, 20, 30, 60, 200))
    table(["Coin flips", *kinds], rows)


def named(options):
    def row(seed):
        found = {}
        for each in concepts.CONCEPTS + concepts.HARDER:
            train, test = task(each, seed)
            concept = worldsdsl.induce(train, operators=operators())
            found[each.name] = concept.stop, concept.accuracy(test)
        odd = (
            f"{name} ({stop}, {share:.1%})"
            for name, (stop, share) in found.items()
            if stop != "solved" or share < RIGHT
        )
        return seed, sum(stop == "solved" for stop, _ in found.values()), ", ".join(odd)

    table(["Seed", "Solved, of 32", "Others"], map(row, range(options.seed, options.seed + 3)))


def drawn(options):
    def row(count):
        tasks = random_tasks(operators(), options.seed + count, train=count)
        ends, right = Counter(), Counter()
        for _, train, test in islice(tasks, options.tasks):
            concept = worldsdsl.induce(train, None, operators(), options.limit)
            end = "ambiguous" if "fits as well" in concept.account else concept.stop
            ends[end] += 1
            right[end] += concept.accuracy(test) >= RIGHT
        shares = (f"{right[stop]} of {ends[stop]}" for stop in ("solved", "ambiguous", "unsure"))
        return count, *shares, ends["budget"]

    head = [
        "Examples",
        "Right, of solved",
        "Of unsure for an equal fit",
        "Of other unsure",
        "No fit",
    ]
    table(head, map(row, options.examples))


SECTIONS = {each.__name__: each for each in (coins, named, drawn)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS)
    parser.add_argument("--seed", type=int, default=500)
    parser.add_argument("--tasks", type=int, default=100, help="random concepts in each row")
    parser.add_argument("--examples", type=int, nargs="+", default=[200, 100, 50])
    parser.add_argument("--limit", type=float, default=2)
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)  # so that load changes nothing
    for name in options.only or SECTIONS:
        SECTIONS[name](options)


if __name__ == "__main__":
    main()
