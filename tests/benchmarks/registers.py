"""Moves and CPU seconds of the register learner: python -m tests.benchmarks.registers [SEEDS]."""

import statistics
import sys
import time
import warnings

import worldsdsl

from ..automata import data_boxes as boxes

BOXES = {
    "Stack of 5": lambda seed: boxes.Stack(5),
    "Queue of 5": lambda seed: boxes.Queue(5),
    "Tape of 6": lambda seed: boxes.Tape(6, seed),
    "Text buffer of 4": lambda seed: boxes.TextBuffer(4),
    "Painted room, 3 x 3": lambda seed: boxes.PaintedRoom(3, 3, seed),
    "Stack of 20": lambda seed: boxes.Stack(20),
    "Walled grid, 5 x 5": lambda seed: boxes.WalledGrid(5, 5, seed),
}


def row(name, make, seeds, **options):
    runs = []
    for seed in seeds:
        box, began = make(seed), time.process_time()
        model = worldsdsl.learn(box, seed, **options)
        seconds, converged = time.process_time() - began, model.stop == "converged"
        exact = converged and boxes.agrees(model, box, 50_000)
        runs.append((exact, converged and not exact, model.moves, seconds))
    exact, wrong, moves, seconds = zip(*runs, strict=True)
    print(
        f"| {name} | {options['use_reset']} | {sum(exact)} of {len(runs)} | {sum(wrong)} "
        f"| {statistics.median(moves):,.0f} ({max(moves):,}) | {statistics.median(seconds):.2f} |",
        flush=True,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    seeds = range(100, 100 + int((sys.argv[1:] or [20])[0]))
    print("| Box | Reset | Exact | Wrong | Moves (most) | Seconds |\n|---|---|---|---|---|---|")
    for name, make in BOXES.items():
        for reset in True, False:
            row(name, make, seeds, method="registers", check=0, use_reset=reset)
    row("Generated, by default", boxes.Generated, range(100, 150), use_reset=False)
