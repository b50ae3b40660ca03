"""The concept learner on the 24 concepts and beyond, beside the paper's method and DEAP.

python -m tests.benchmarks.induce [--full] [--only SECTION ...] [--seed N] [--limit SECONDS]

Times are CPU seconds. Solved is right on all of training and on 99% of 1,000 unseen grids.
"""

import argparse
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

import worldsdsl
from tests.benchmarks import concepts
from tests.benchmarks.induce_deap import evolve
from tests.benchmarks.induce_random import random_tasks
from worldsdsl.core.examples import Examples
from worldsdsl.engines.induce.terms import Evaluator

NOISE = 0.02
REPEATS = 3
# A child's ru_maxrss starts from its parent's, so the command reports its own peak.
REPORTING_MAIN = """
import atexit, runpy
atexit.register(lambda: print(open("/proc/self/status").read(), flush=True))
runpy.run_module("worldsdsl", run_name="__main__")
"""


class Result(NamedTuple):
    seconds: float
    solved: bool
    accuracy: float
    size: int

    def __str__(self):
        return f"{self.seconds:.3f}" if self.solved else f"no ({self.accuracy:.1%})"


def table(head, rows):
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


@cache
def operators():
    """Kernels are compiled at their first use, which no timing should include."""
    return warmed(worldsdsl.load("std.operators").operators("Induce2010"))


def warmed(library):
    worldsdsl.induce([["A.", ".B"], ["AB", ".."]], [0, 1], library, prove=True, synonyms=50)
    return library


@cache
def task(concept, seed, side=8, train=200):
    sets = concepts.generate(concept, (train, 1000), (side, side), seed)
    return [
        Examples.of([list(map("".join, grid)) for grid, _ in pairs], [label for _, label in pairs])
        for pairs in sets
    ]


def searched(train, library, limit, **options):
    """The limit is on CPU time, so that a busy machine gives the same figures."""
    deadline = time.process_time() + limit

    def watch(status):
        if time.process_time() > deadline:
            raise KeyboardInterrupt

    return worldsdsl.induce(
        train.percepts, train.labels, library, 3600, progress=watch, **options
    ).term


def measure(train, test, limit=20, learn=searched, library=None, **options):
    library = library or operators()
    began = time.process_time()
    term = learn(train, library, limit, **options)
    seconds = time.process_time() - began
    seen, unseen = ((Evaluator(e.inputs).holds(term) == e.labels).mean() for e in (train, test))
    fits = seen >= 1 - options.get("tolerance", 0) - 1e-9
    return Result(seconds, fits and unseen >= 0.99, unseen, term.size)


def total(results):
    solved = sum(result.solved for result in results)
    return f"{solved} of {len(results)}", f"{sum(result.seconds for result in results):.2f}"


def peers(options):
    tasks = [task(concept, options.seed) for concept in concepts.CONCEPTS]
    ours = [measure(*each) for each in tasks]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    paper = [measure(*each, options.limit, method="paper") for each in tasks]
    deap = [measure(*each, options.limit, evolve) for each in tasks]
    names = [concept.name for concept in concepts.CONCEPTS]
    rows = list(zip(names, (result.size for result in ours), ours, paper, deap, strict=True))
    totals = ["all", "", *(" in ".join(total(each)) for each in (ours, paper, deap))]
    table(["Concept", "Size", "Default", "Paper's method", "DEAP"], [*rows, totals])
    both = [
        (a.seconds, b.seconds) for a, b in zip(ours, deap, strict=True) if a.solved and b.solved
    ]
    print(
        f"Peers had {options.limit:g} s a task. On the {len(both)} that both solve, DEAP takes "
        f"{sum(b for _, b in both) / sum(a for a, _ in both):.1f} times as long in all, and "
        f"{statistics.geometric_mean(b / a for a, b in both):.1f} times in the geometric mean. "
        f"Peak memory after the default search, the data included: {peak} MB.\n"
    )


def startup(options):
    f2 = next(concept for concept in concepts.CONCEPTS if concept.name == "f2")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "f2.jsonl")
        concepts.write(path, concepts.generate(f2, (200,), seed=options.seed)[0])
        times = [command(folder, path)[0] for _ in range(6)][1:]
    print(f"`dsl induce` on F2, from process start: {statistics.median(times):.2f} s.\n")


def command(folder, *arguments):
    """CPU seconds, clock seconds and peak MB. Bytecode is cached, as in an installed package."""
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    line = [sys.executable, "-c", REPORTING_MAIN, "induce", *map(str, arguments)]
    began, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(line, env=variables, capture_output=True, text=True).stdout
    assert "train:" in output
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, time.monotonic() - began, int(re.search(r"VmHWM:\s*(\d+)", output)[1]) >> 10


def budgets(options):
    """Random labels, so that each search runs until its time is up."""
    rng, rows = random.Random(options.seed), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "noise.jsonl")
        for side, count, megabytes in [(8, 400, 50), (8, 20_000, 200), (64, 200, 200)]:
            grids = np.random.default_rng(options.seed).choice(list("..BT"), (count, side, side))
            concepts.write(path, [(grid, rng.randrange(2)) for grid in grids])
            _, idle, least = [command(folder, path, "--timeout", 0.001) for _ in range(2)][1]
            _, clock, peak = command(folder, path, "--timeout", 10, "--megabytes", megabytes)
            name = f"{count:,} of {side} x {side}"
            rows.append((name, f"{clock - idle:.1f}", megabytes, peak - least))
    table(["Random labels", "Clock seconds, of 10", "MB allowed", "MB used"], rows)


def harder(options):
    results = {each.name: measure(*task(each, options.seed)) for each in concepts.HARDER}
    rows = [(name, r.size, f"{r.seconds:.2f}", f"{r.accuracy:.1%}") for name, r in results.items()]
    table(["Harder concept", "Size", "Seconds", "Unseen grids"], rows)


def renamed(options):
    text = files("worldsdsl.stdlib").joinpath("operators.dsl").read_text(encoding="utf-8")
    for number, name in enumerate(sorted({o.name for o in operators().operators}, reverse=True)):
        text = re.sub(rf"\b{name}\b", f"Op{number}", text)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mine.dsl")
        path.write_text(text.replace("Induce2010", "Mine"), encoding="utf-8")
        mine = warmed(worldsdsl.load(path).operators("Mine"))
    rows = {"Induce2010": [], "Renamed, in a user's file": []}
    for concept in concepts.CONCEPTS:
        runs = [
            [measure(*task(concept, options.seed), library=each) for each in (operators(), mine)]
            for _ in range(REPEATS)
        ]
        for results, times in zip(rows.values(), zip(*runs, strict=True), strict=True):
            results.append(min(times))
    table(["Library", "Solved", "Seconds"], [(name, *total(each)) for name, each in rows.items()])


def flipped(train, test, seed):
    labels = train.labels.copy()
    labels[random.Random(seed).sample(range(len(labels)), round(NOISE * len(labels)))] ^= True
    return Examples(train.percepts, train.inputs, labels), test


def variants(options):
    seed = options.seed
    runs = {
        "8 x 8, 200 examples": lambda c: measure(*task(c, seed)),
        "2,000 examples": lambda c: measure(*task(c, seed, train=2000)),
        "2% of labels flipped": lambda c: measure(*flipped(*task(c, seed), seed), tolerance=NOISE),
        "16 x 16": lambda c: measure(*task(c, seed, side=16), limit=60),
    }
    table(["The 24 concepts", "Solved", "Seconds", "Missed"], map(all_24, runs, runs.values()))


def all_24(name, run):
    results = {concept.name: run(concept) for concept in concepts.CONCEPTS}
    missed = [f"{key} ({r.accuracy:.1%})" for key, r in results.items() if not r.solved]
    return name, *total(results.values()), ", ".join(missed)


def seeds(options):
    rows = (
        all_24(seed, lambda concept, seed=seed: measure(*task(concept, seed)))
        for seed in range(options.seed, options.seed + 5)
    )
    table(["Seed", "Solved", "Seconds", "Missed"], rows)


def drawn(options):
    tasks = islice(random_tasks(operators(), options.seed), 100 if options.full else 20)
    results = [measure(train, test, limit=10) for _, train, test in tasks]
    median = statistics.median(result.seconds for result in results)
    missed = ", ".join(f"{result.accuracy:.1%}" for result in results if not result.solved)
    table(
        ["Random concepts", "Solved", "Seconds", "Median", "Accuracy of those missed"],
        [("size 10 to 20, 10 s each", *total(results), f"{median:.3f}", missed)],
    )


SECTIONS = {
    each.__name__: each
    for each in (peers, seeds, startup, harder, renamed, drawn, variants, budgets)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="every section, and 20 s for peers")
    parser.add_argument("--only", nargs="+", choices=SECTIONS)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--limit", type=float, help="the peers' seconds for each task")
    options = parser.parse_args()
    options.limit = options.limit or (20 if options.full else 2)
    for name in options.only or (SECTIONS if options.full else ["peers", "startup", "harder"]):
        SECTIONS[name](options)


if __name__ == "__main__":
    main()
