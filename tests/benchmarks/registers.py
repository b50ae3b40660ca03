"""Moves and CPU seconds of the register learner.

python -m tests.benchmarks.registers [table] [everyday] [generated] [--seeds 20]
"""

import argparse
import time
import warnings
from collections import Counter
from statistics import median

import worldsdsl
from tests.automata import data_boxes as boxes
from tests.benchmarks.diversity import row

FIRST_SEED = 1000  # the learner was tuned on seeds below 150
TABLE = {
    "Stack of 5": lambda seed: boxes.Stack(5),
    "Queue of 5": lambda seed: boxes.Queue(5),
    "Tape of 6": lambda seed: boxes.Tape(6, seed),
    "Text buffer of 4": lambda seed: boxes.TextBuffer(4),
    "Painted room, 3 x 3": lambda seed: boxes.PaintedRoom(3, 3, seed),
    "Stack of 20": lambda seed: boxes.Stack(20),
    "Walled grid, 5 x 5": lambda seed: boxes.WalledGrid(5, 5, seed),
}
EVERYDAY = {
    kind.__name__: lambda seed, kind=kind: kind()
    for kind in (
        *(boxes.RingBuffer, boxes.UndoHistory, boxes.Clipboard, boxes.Deque, boxes.TwoStacks),
        *(boxes.ShiftRegister, boxes.Cache),
    )
}


def run(make, seed, **options):
    """How it ended, whether the model is exact, and its moves and seconds."""
    box, began = make(seed), time.process_time()
    # The clock of a loaded machine must not end a run, so the budget is in moves.
    model = worldsdsl.learn(box, seed, **{"timeout": 3600, **options})
    seconds, whole = time.process_time() - began, model.stop in ("converged", "trapped")
    return model.stop, whole and boxes.agrees(model, box, 20_000), model.moves, seconds


def report(name, make, seeds, **options):
    runs = [run(make, FIRST_SEED + seed, **options) for seed in range(seeds)]
    ends = Counter(f"{stop}{'' if exact else ', not exact'}" for stop, exact, *_ in runs)
    *_, moves, seconds = map(sorted, zip(*runs, strict=True))
    row(
        name,
        "yes" if options["use_reset"] else "no",
        "; ".join(f"{count} {end}" for end, count in ends.most_common()),
        f"{median(moves):,.0f} ({moves[-1]:,})",
        f"{median(seconds):.1f} ({seconds[-1]:.1f})",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["table", "everyday", "generated"])
    parser.add_argument("--seeds", type=int, default=20, help="generated machines get 2.5 times")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    row("Box", "Reset", "Ends", "Moves (most)", "CPU s (most)")
    row(*["---"] * 5)
    chosen = (TABLE if "table" in options.parts else {}) | (
        EVERYDAY if "everyday" in options.parts else {}
    )
    for name, make in chosen.items():
        for reset in True, False:
            report(name, make, options.seeds, method="registers", check=0, use_reset=reset)
    for reset in (False, True) if "generated" in options.parts else ():
        report("Generated, by default", boxes.Generated, options.seeds * 5 // 2, use_reset=reset)


if __name__ == "__main__":
    main()
