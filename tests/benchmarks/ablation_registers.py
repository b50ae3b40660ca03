"""What each heuristic of the register learner is worth: the same runs with it turned off.

python -m tests.benchmarks.ablation_registers [--seeds 2] [heuristic ...]
"""

import argparse
import warnings
from contextlib import nullcontext
from itertools import product
from statistics import geometric_mean
from unittest.mock import patch

from tests.automata import data_boxes as boxes
from tests.benchmarks.diversity import row
from tests.benchmarks.registers import FIRST_SEED, run
from worldsdsl.engines.automata.registers import tracks, tuning

MOST_MOVES = 500_000  # a run that is not exact counts as so many
BOXES = [
    lambda seed: boxes.Stack(10),
    lambda seed: boxes.Queue(9),
    lambda seed: boxes.TextBuffer(3),
    lambda seed: boxes.UndoHistory(3),
    lambda seed: boxes.PaintedRoom(2, 3, seed),
    lambda seed: boxes.Generated(seed - FIRST_SEED + 4),
    boxes.Sparse,
    lambda seed: boxes.WalledGrid(4, 4, seed),
]


def tuned(**values):
    return patch.multiple(tuning, **values)


WITHOUT = {
    "tracks": patch.object(tracks.Tracks, "clashes", lambda _: iter(())),
    "long tests": tuned(SHORTEST=8, LONGEST=8),
    "repeats and marks": tuned(REPEATS=[0], MARKS=[0]),
    "retelling": tuned(RETELLING=10**9),
    "draining": tuned(DRAINING=10**9, LONG_BURST=1),
    "spare digits": tuned(SPARE=0),
    "doubt": tuned(DOUBT=0),
}


def report(name, seeds):
    options = {"method": "registers", "check": 0, "max_moves": MOST_MOVES}
    runs = [
        run(make, FIRST_SEED + seed, use_reset=reset, **options)
        for make, seed, reset in product(BOXES, range(seeds), (True, False))
    ]
    _, exact, _, seconds = zip(*runs, strict=True)
    moves = geometric_mean(moves if right else MOST_MOVES for _, right, moves, _ in runs)
    row(name, f"{sum(exact)} of {len(runs)}", f"{moves:,.0f}", f"{sum(seconds):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heuristics", nargs="*", default=[*WITHOUT], help=", ".join(WITHOUT))
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    row("Without", "Exact", "Moves, geometric mean", "CPU s")
    row(*["---"] * 4)
    for name in "nothing", *options.heuristics:
        with WITHOUT.get(name, nullcontext()):
            report(name, options.seeds)


if __name__ == "__main__":
    main()
