"""ARC tasks, one guess each: `python -m tests.benchmarks.induce_arc [--half tuned|aside]`.

Sorted by their names, the tasks alternate between the half that was tuned on and the half kept
aside. Limits are in CPU seconds, so that a busy machine gives the same score.
"""

import argparse
import json
import lzma
import random
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import worldsdsl
from worldsdsl.core import budget

TASKS = Path(__file__).parents[3] / "shared/data/arc/training.jsonl.xz"
HALVES = ("tuned", "aside")


def tasks(path, half):
    with lzma.open(path, "rt") as lines:
        return sorted(map(json.loads, lines), key=lambda task: task["id"])[HALVES.index(half) :: 2]


def pairs(task, part):
    return [[pair[side] for pair in task[part]] for side in ("input", "output")]


def attempt(task, limit):
    """The concept, and whether it gives every test output exactly."""
    seen, unseen = pairs(task, "train"), pairs(task, "test")
    concept = worldsdsl.induce(*seen, timeout=limit)
    return concept, concept.predict(unseen[0]) == unseen[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, default=TASKS)
    parser.add_argument("--half", choices=HALVES, nargs="+", default=HALVES)
    parser.add_argument("--limit", type=float, default=5)
    parser.add_argument("--sample", type=int, help="so many tasks of each half, at random")
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)
    print("| Half | Tasks | Right | Of solved | Of unsure | Operators in right fits |")
    for half in options.half:
        every = tasks(options.tasks, half)
        chosen = random.Random(0).sample(every, len(every))[: options.sample]
        ends, right, uses = Counter(), Counter(), Counter()
        for task in chosen:
            concept, correct = attempt(task, options.limit)
            ends[concept.stop] += 1
            right[concept.stop] += correct
            uses.update({part.name for part in concept.term.parts() if part.operator and correct})
        shares = (f"{right[stop]} of {ends[stop]}" for stop in ("solved", "unsure"))
        print(
            "",
            half,
            len(chosen),
            right.total(),
            *shares,
            dict(uses.most_common()),
            "",
            sep=" | ",
            flush=True,
        )
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
