"""Whether `verify` catches every one-edge change of a protocol's Mealy machine.

python -m tests.benchmarks.mutants FOLDER [--boxes N] [--programs N]

A change gives one edge another target, or another of the machine's outputs. Those that change no
behaviour are left out, by a search that shares no code with `verify`. A change counts as caught
only if the verdict's moves show it when they are replayed.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

from tests.automata.mealy import Mealy
from tests.prove import mutants
from worldsdsl import ProcessBox, load_dot, verify


def on_box(dot, rows, seed):
    return verify(dot.machine, Mealy(dot.actions, rows), anywhere=True, seed=seed)


def on_program(dot, rows, seed):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessBox(mutants.command(Path(folder), dot.actions, rows)) as box,
    ):
        return verify(dot.machine, box, anywhere=True, seed=seed)


def hunt(dot, run, count, rng):
    """For each change: whether it was caught, the moves, and the run's length over the least."""
    rows, results = mutants.rows_of(dot), []
    changes = [*mutants.changes(rows)]
    for seed, change in enumerate(rng.sample(changes, min(count, len(changes)))):
        other = mutants.changed(rows, *change)
        if least := mutants.shortest_difference(rows, other):
            verdict = run(dot, other, seed)
            caught = mutants.shows_difference(dot.actions, rows, other, verdict.moves)
            results.append((caught, verdict.tested_moves, len(verdict.moves) - least))
    return results


def share(results):
    return f"{sum(caught for caught, _, _ in results):,} of {len(results):,}"


def row(name, changes, boxes, programs, whole, seconds):
    _, moves, excess = zip(*boxes, strict=True)
    cells = name, f"{changes:,}", share(boxes), share(programs), f"{statistics.median(moves):,.0f}"
    rest = f"{whole:,}", f"{statistics.mean(excess):.2f}", f"{1000 * seconds / len(boxes):.1f}"
    print(f"| {' | '.join((*cells, *rest))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--boxes", type=int, default=1000, help="changes a file, in this process")
    parser.add_argument("--programs", type=int, default=10, help="changes a file, as programs")
    options = parser.parse_args()
    print(
        "| File | Changes | Caught, as boxes | As programs | Median moves to catch "
        "| Moves for every transition | Moves of a failing run over the least | CPU ms a change |"
    )
    print("|---" * 8 + "|")
    rows = []
    for path in sorted(options.folder.rglob("*.dot")):
        dot, rng, began = load_dot(path), random.Random(path.name), time.process_time()
        boxes = hunt(dot, on_box, options.boxes, rng)
        seconds = time.process_time() - began
        programs = hunt(dot, on_program, options.programs, rng)
        right = mutants.rows_of(dot)
        whole = verify(dot.machine, Mealy(dot.actions, right), check=0)
        assert whole.tested, whole
        changes = sum(1 for _ in mutants.changes(right))
        rows.append((changes, boxes, programs, whole.tested_moves, seconds))
        row(path.stem, *rows[-1])
    row("all", *(sum(column[1:], column[0]) for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
