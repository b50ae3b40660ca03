"""What each heuristic of the state learner is worth: the same runs with it turned off.

python -m tests.benchmarks.ablation_states [--seeds 3] [heuristic ...]
"""

import argparse
import math
import time
from contextlib import nullcontext
from functools import partial
from statistics import geometric_mean, mean
from unittest.mock import patch

import worldsdsl
from tests.automata import devices, devices_aside, gadgets, mealy, worlds
from tests.benchmarks.protocols import FOLDER, read_files
from tests.benchmarks.table1 import heading, row
from worldsdsl.engines.automata.conformance import suite
from worldsdsl.engines.automata.states import counterexamples, sifting, tuning

FIRST_SEED = 7000  # the learner was tuned on other seeds, and so on other programs and machines
MOST_MOVES, SECONDS = 2_000_000, 6  # a run that is not exact counts as the most moves


def program(seed):
    box = mealy.Gadget(seed)
    box.reset = partial(setattr, box, "state", box.state)
    return box


def device(name):
    return lambda seed: devices_aside.DEVICES[name]()


def programs(count):
    return [lambda seed, n=n: program(1000 * seed + n) for n in range(count)]


def protocols():
    """Tuned on, with other seeds."""
    files = read_files(FOLDER) if FOLDER.is_dir() else {}
    small = [make for path, make in files.items() if "tcp_server" not in path.stem]
    return small * 3


LARGE = [
    partial(mealy.random_mealy, 600),
    lambda seed: devices.session(120),
    lambda seed: devices.long_press(120),
    lambda seed: devices.breaker(4, 90),
    *map(device, ["web session 60", "circuit breaker 20", "pairing button", "stair light"]),
]
MIXED = [
    *programs(12),
    partial(mealy.random_mealy, 500),
    partial(mealy.random_mealy, 120, inputs=2, outputs=2),
    partial(mealy.random_mealy, 30, inputs=8, outputs=2),
    partial(mealy.WalledRoom, 6),
    mealy.Lift,
    *map(device, ["pairing button", "sim card", "token bucket"]),
]
TIMERS = [lambda seed, make=make: make() for make in [*gadgets.ASIDE.values()][::2]]


def tuned(**values):
    return patch.multiple(tuning, **values)


def no_tests(name):
    return patch.object(suite.Suite, name, lambda self: iter(()))


def no_inquiry(name):
    return patch.object(counterexamples.Judge, name, lambda *_: None)


SIFTING = {
    "random moves in leaves": patch.object(sifting.Sifting, "_tail", lambda self: []),
    "stretching runs": tuned(STRETCH=0),
    "rebuilding the tree": tuned(DEPTH_SLACK=math.inf),
}
SHORT_CHECK = {
    "pairs": no_tests("pairs"),
    "detours": no_tests("detours"),
    "caution": tuned(CAUTION=0),
}
FOLDING = {
    "short roots afresh": tuned(SHORT_ROOT=0),
    "blaming guesses": no_inquiry("_weak_link"),
    "comparing with proofs": no_inquiry("_against_proof"),
    "trusted roads": no_inquiry("_against_trusted"),
}
DEEP_FOLDING = {
    "synchronising moves": tuned(DEEP=math.inf),
    "signs of cycles": tuned(ROUNDS=()),
    "folding less": tuned(LEAST_FOLDED=10**9),
}


GROUPS = {  # the parts, the boxes, whether there is a reset, and the final check's allowance
    "sifting": (SIFTING, LARGE, True, 20_000),
    "short check": (SHORT_CHECK, programs(100), True, 0),
    "short check, protocol files": (SHORT_CHECK, protocols(), True, 0),
    "folding": (FOLDING, MIXED, False, 5_000),
    "folding timers": (DEEP_FOLDING, TIMERS, False, None),
}


def measure(boxes, use_reset, check, seeds):
    moves, exact, began = [], 0, time.process_time()
    for number, make in enumerate(boxes):
        for seed in range(FIRST_SEED + number * seeds, FIRST_SEED + (number + 1) * seeds):
            box = make(seed=seed)
            model = worldsdsl.learn(
                box, seed, "states", MOST_MOVES, use_reset, check=check, timeout=SECONDS
            )
            right = model.stop == "converged" and worlds.is_exact(model, box)
            moves.append(model.moves - model.check_moves + 1 if right else MOST_MOVES)
            exact += right
    return f"{exact}/{len(moves)}", moves, time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for group, (parts, *setting) in GROUPS.items():
        heading(f"Without ({group})", "Exact", "Mean moves", "Geometric mean", "CPU s")
        chosen = {name: off for name, off in parts.items() if name in (options.names or parts)}
        for name, off in (
            {"nothing": nullcontext(), **chosen}.items() if chosen and setting[0] else ()
        ):
            with off:
                exact, moves, seconds = measure(*setting, options.seeds)
            row(
                name,
                exact,
                f"{mean(moves):,.0f}",
                f"{geometric_mean(moves):,.0f}",
                f"{seconds:.1f}",
            )


if __name__ == "__main__":
    main()
