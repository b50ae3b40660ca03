"""What each heuristic of the graph learner is worth: the same runs with it turned off.

python -m tests.benchmarks.ablation_diversity [--seeds 4] [heuristic ...]
"""

import argparse
import math
import time
from functools import partial
from statistics import geometric_mean
from unittest.mock import patch

import numpy as np

import worldsdsl
from tests.automata import worlds
from tests.benchmarks.diversity import row
from worldsdsl.engines.automata.diversity import explorer, merging, prior, tuning

FIRST_SEED = 6000  # the learner was tuned on seeds below 100
MOST_MOVES = 30_000  # a run that is not exact counts as so many
WORLDS = {
    "grid 4 x 4": partial(worlds.GridWorld, 4, 4),
    "grid 2 x 3": partial(worlds.GridWorld, 2, 3),
    "grid 3 x 4": partial(worlds.GridWorld, 3, 4),
    "grid 5 x 6": partial(worlds.GridWorld, 5, 6),
    "register": partial(worlds.Register, 14),
    "stack": partial(worlds.CalculatorStack, 5),
    "store": partial(worlds.Store, 3, 3),
    "ring": partial(worlds.LitRing, 16),
    "permutations": partial(worlds.permutation_world, 35),
    "overwriting 14": partial(worlds.overwriting_world, 14),
    "overwriting 45": partial(worlds.overwriting_world, 45),
}


def tuned(**values):
    return patch.multiple(tuning, **values)


def even_odds(graph, sensor, leaves):
    return np.full((len(leaves), len(graph)), 1 / len(graph))


WITHOUT = {
    "stubborn leaves": tuned(STUBBORN=math.inf),
    "recall": tuned(RECALLED=0),
    "fresh starts": tuned(MUDDLED=math.inf),
    "tiring": tuned(TIRING=1),
    "discount on repeats": tuned(REPEATING=1),
    "rambles": tuned(RAMBLE=0),
    "runs of one action": tuned(RUNS=0),
    "sweeps": patch.object(explorer.Explorer, "_sweep", lambda _: ()),
    "prior by kind": patch.object(prior, "_by_kind", even_odds),
    "prior by rule": patch.object(prior, "_by_rule", lambda *_: 0),
    "preparation": tuned(PREPARED=0),
    "charge for planning": tuned(THINKING=0),
    "cycle search": tuned(FIRST_CYCLE_SEARCH=math.inf),
    "folding": patch.object(merging.Merger, "_fold", lambda _: False),
    "trials of a switch": tuned(TRIALS=0),
    "plans in a row": tuned(IN_A_ROW=1),
    "fresh starts after a stall": tuned(STALL=math.inf),
    "switches": tuned(FIRST_SWITCH_SEARCH=math.inf),
    "lookahead": tuned(PLANS=1),
    "early confirmation": tuned(
        EARLY_READINGS=0, EARLY_READINGS_IF_REVERSIBLE=0, READINGS_PER_MOVE=0
    ),
}


def run(make, seed):
    """Moves, CPU time and exactness, with no conformance test to lean on."""
    world, began = make(seed=seed), time.process_time()
    model = worldsdsl.learn(world, seed, "diversity", check=0, max_moves=MOST_MOVES, timeout=3600)
    seconds = time.process_time() - began
    exact = model.stop == "converged" and worlds.is_exact(model, world)
    return model.moves if exact else MOST_MOVES, seconds, exact


def measure(seeds):
    """By world, run and figure."""
    return np.array([[run(make, FIRST_SEED + n) for n in range(seeds)] for make in WORLDS.values()])


def report(name, runs, whole):
    moves = [geometric_mean(ratios) for ratios in runs[:, :, 0] / whole[:, :, 0]]
    seconds = geometric_mean((runs[:, :, 1] / whole[:, :, 1]).flat)
    worst = f"{[*WORLDS][np.argmax(moves)]}, {max(moves):.2f}"
    exact = f"{runs[:, :, 2].sum():.0f} of {runs[:, :, 2].size}"
    row(name, exact, f"{geometric_mean(moves):.2f}", f"{seconds:.2f}", worst)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heuristics", nargs="*", default=[*WITHOUT], help=", ".join(WITHOUT))
    parser.add_argument("--seeds", type=int, default=4)
    options = parser.parse_args()
    print("Geometric means of the ratios to the whole learner.\n")
    row("Without", "Exact", "Moves", "CPU", "Moves where it is missed most")
    row(*["---"] * 5)
    report("nothing", whole := measure(options.seeds), whole)
    for name in options.heuristics:
        with WITHOUT[name]:
            report(name, measure(options.seeds), whole)


if __name__ == "__main__":
    main()
