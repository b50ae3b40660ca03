"""The cost and exactness of the default learner on worlds of low diversity.

python -m tests.benchmarks.diversity [declared] [generated] [large] [oblong] [--share 0.1]
"""

import argparse
import random
import time
from functools import partial
from statistics import median
from typing import NamedTuple

import worldsdsl
from tests.automata import worlds

FIRST_SEED = 7000  # the learner was developed on other seeds
DECLARED = {
    "Little Prince": ("little_prince", "LittlePrince", {}),
    "Car Radio": ("car_radio", "CarRadio", {}),
    "Grid World": ("grid_world", "GridWorld", {}),
    "Rubik's Cube": ("rubiks_cube", "RubiksCube", {}),
    "16-bit register": ("register", "Register", {"bits": 16}),
}
GENERATED = {"Permutations": worlds.permutation_world, "Overwriting": worlds.overwriting_world}


class Run(NamedTuple):
    moves: int  # until the model was right
    check_moves: int
    senses: int
    seconds: float
    converged: bool
    exact: bool


def measure(box, seed, is_exact, method):
    counted, began = worlds.Counting(box), time.process_time()
    # The clock of a loaded machine must not end a run, so the budget is in moves.
    model = worldsdsl.learn(counted, seed, method, max_moves=1_000_000, timeout=3600)
    seconds, converged = time.process_time() - began, model.stop == "converged"
    exact, check = converged and is_exact(model, box), model.check_moves
    return Run(counted.moves - check, check, counted.senses, seconds, converged, exact)


def is_proved(model, box):
    return worldsdsl.verify(model, box, timeout=600).proved


def declared(module, name, parameters):
    return worldsdsl.load(f"std.worlds.{module}").world(name, **parameters).start


def of_any_size(make, seed):
    return make(random.Random(f"size {seed}").randint(5, 100), seed)


def parts():
    """By part: how a model is judged, and for each row its boxes and its number of seeds."""
    oblong = {(2, 3): 10, (3, 4): 10, (5, 6): 3}
    return {
        "declared": (is_proved, {name: (declared(*how), 100) for name, how in DECLARED.items()}),
        "generated": (
            worlds.is_exact,
            {f"{name}, 5 to 100": (partial(of_any_size, f), 150) for name, f in GENERATED.items()},
        ),
        "large": (
            worlds.is_exact,
            {f"{name}, 100": (partial(make, 100), 10) for name, make in GENERATED.items()},
        ),
        "oblong": (
            worlds.is_exact,
            {
                f"Grid World {rows} x {cols}": (partial(worlds.GridWorld, rows, cols), seeds)
                for (rows, cols), seeds in oblong.items()
            },
        ),
    }


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def report(name, runs):
    moves, check, senses, seconds, *_ = zip(*runs, strict=True)
    row(
        name,
        f"{sum(run.exact for run in runs)} of {len(runs)}",
        sum(run.converged and not run.exact for run in runs),
        f"{median(moves):,.0f} ({max(moves):,})",
        f"{median(check):,.0f}",
        f"{median(senses):,.0f} ({max(senses):,})",
        f"{median(seconds):.2f} ({max(seconds):.1f})",
    )


def main():
    table = parts()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*table], help=", ".join(table))
    parser.add_argument("--share", type=float, default=1, help="of the seeds to run")
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    print("Medians, and in brackets the worst run.\n")
    row("World", "Exact", "Wrong yet converged", "Moves until right", "Check", "Senses", "CPU s")
    row(*["---"] * 7)
    for part in options.parts:
        is_exact, rows = table[part]
        for name, (make, count) in rows.items():
            seeds = range(FIRST_SEED, FIRST_SEED + max(1, round(count * options.share)))
            runs = [measure(make(seed=seed), seed, is_exact, options.method) for seed in seeds]
            report(name, runs)
            if count == 100 and len(runs) > 20:
                report("its first 20 seeds", runs[:20])


if __name__ == "__main__":
    main()
