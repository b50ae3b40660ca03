"""Glitches, and learning the next version from the last, beside AALpy on the protocol files.

python -m tests.benchmarks.untidy [--seeds N] [--every K] [glitches] [voting] [versions]
"""

import argparse
import itertools
from collections import Counter
from statistics import geometric_mean

from aalpy.automata import MealyMachine, MealyState
from aalpy.learning_algs import run_adaptive_Lsharp, run_KV

import worldsdsl
from tests.automata import mealy
from tests.automata.flaky import Flaky
from tests.automata.test_relearning import changed

from .protocols import (
    FIRST_SEED,
    FOLDER,
    MOST_MOVES,
    OverError,
    ResetReferee,
    Sul,
    peer_until_right,
    read_files,
)
from .table1 import heading, row

KINDS = "wrong", "lost"
AGREEMENT, FEWEST_RUNS, MOST_RUNS = 0.8, 2, 20


class Voting(Sul):
    """Each word is repeated until most runs agree; a test is, only where it surprises."""

    def query(self, word):
        runs = Counter()
        while runs.total() < MOST_RUNS:
            runs[tuple(super().query(word))] += 1
            if runs.total() >= FEWEST_RUNS and max(runs.values()) >= AGREEMENT * runs.total():
                break
        if self.box.moves > MOST_MOVES:
            raise OverError
        return list(runs.most_common(1)[0][0])


class VotingReferee(ResetReferee):
    def find_cex(self, hypothesis):
        while True:
            word = super().find_cex(hypothesis)
            if self.sul.query(word) != hypothesis.execute_sequence(hypothesis.initial_state, word):
                return word


def until_right(model, world):
    exact = model.stop == "converged" and mealy.is_exact_from_reset(model, world)
    return model.moves - model.check_moves if exact else MOST_MOVES


def glitches(runs):
    heading("Rate", "Exact", "Wrong yet converged", "Moves, against the clean run's")
    clean = [worldsdsl.learn(make(seed), seed, use_reset=True).moves for make, seed in runs]
    for rate in 0.001, 0.01, 0.05:
        outcomes, ratios = Counter(), []
        for ((make, seed), moves), kind in itertools.product(zip(runs, clean, strict=True), KINDS):
            world = make(seed)
            model = worldsdsl.learn(Flaky(world, seed=seed, **{kind: rate}), seed, use_reset=True)
            outcomes[model.stop == "converged", until_right(model, world) < MOST_MOVES] += 1
            ratios.append(model.moves / moves)
        spread = f"{geometric_mean(ratios):.2f} (at most {max(ratios):.2f})"
        row(f"{rate:.1%}", f"{outcomes[True, True]}/{len(ratios)}", outcomes[True, False], spread)


def voting(runs):
    def kv(inputs, sul, oracle):
        run_KV(inputs, sul, oracle, "mealy", cache_and_non_det_check=False, print_level=0)

    heading("At 5%", "Ours, moves until right", "AALpy KV with votes", "Geometric mean of ratios")
    for kind in KINDS:
        pairs = []
        for make, seed in runs:
            world, other = make(seed), make(seed)
            box, same = (Flaky(each, seed=seed, **{kind: 0.05}) for each in (world, other))
            ours = until_right(worldsdsl.learn(box, seed, use_reset=True, check=50_000), world)
            pairs.append(
                (ours, peer_until_right(kv, same, make(seed), seed, Voting, VotingReferee))
            )
        totals = (f"{sum(column):,}" for column in zip(*pairs, strict=True))
        row(kind, *totals, f"{geometric_mean(one / other for one, other in pairs):.2f}")


def versions(runs):
    heading("Changes", "Exact", "`start_from`", "Afresh", "AALpy adaptive L#")
    for count in 1, 2, 3:
        results = []
        for make, seed in runs:
            world = changed(make(seed), count, seed)
            old = worldsdsl.learn(make(seed), seed, use_reset=True, check=20_000)
            reference = as_aalpy(make(seed))

            def adaptive(inputs, sul, oracle, reference=reference):
                run_adaptive_Lsharp(inputs, sul, [reference], oracle, "mealy", print_level=0)

            mended = worldsdsl.learn(world, seed, start_from=old, check=20_000)
            afresh = worldsdsl.learn(world, seed, use_reset=True, check=20_000)
            peer = peer_until_right(adaptive, changed(make(seed), count, seed), world, seed)
            results.append((until_right(mended, world), until_right(afresh, world), peer))
        exact = sum(result[0] < MOST_MOVES for result in results)
        finished = [result for result in results if max(result) < MOST_MOVES]
        totals = (f"{sum(column) // len(finished):,}" for column in zip(*finished, strict=True))
        row(count, f"{exact}/{len(results)}", *totals)


def as_aalpy(world):
    states = [MealyState(f"s{node}") for node in range(len(world.rows))]
    for state, steps in zip(states, world.rows, strict=True):
        state.transitions = {action: states[node] for action, (node, _) in steps.items()}
        state.output_fun = {action: output for action, (_, output) in steps.items()}
    machine = MealyMachine(states[world.start], states)
    machine.compute_prefixes()
    return machine


def main():
    parts = {part.__name__: part for part in (glitches, voting, versions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="take only every Kth file")
    options = parser.parse_args()
    files = [make for path, make in read_files(FOLDER).items() if "tcp_server" not in path.stem]
    seeds = range(FIRST_SEED, FIRST_SEED + options.seeds * len(files))
    runs = list(zip(itertools.cycle(files), seeds))[:: options.every]
    for name in options.parts or parts:
        parts[name](runs)


if __name__ == "__main__":
    main()
