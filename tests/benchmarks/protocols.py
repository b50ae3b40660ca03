"""The state learner and `auto` beside AALpy, on real protocols and random machines.

python -m tests.benchmarks.protocols [--folder DOT_FILES] [--seeds N] [PART...]
"""

import argparse
import random
import time
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from aalpy.base import SUL
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar
from aalpy.oracles import RandomWMethodEqOracle, RandomWpMethodEqOracle

import worldsdsl
from tests.automata import mealy, worlds
from worldsdsl.core.budget import Budget
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.automata.probe import Probe
from worldsdsl.engines.automata.states.learner import StateLearner

from .table1 import heading, row

FIRST_SEED = 2000  # the learners were developed on lower seeds
FOLDER = Path(__file__).resolve().parents[3] / "shared/data/automata"
# Moves until first right without a reset, median of 3, for the better of AALpy's and SIMPA's hW.
# They were measured once: SIMPA is a Java program, and AALpy's hW takes minutes on the large ones.
HW = {
    "nRF52832": 891,
    "CC2640R2-no-feature-req": 1_695,
    "VerneMQ": 7_242,
    "ActiveMQ": 9_647,
    "mosquitto": 11_513,
    "random 50": 16_392,
    "random 200": 139_431,
    "random 1,000": 1_340_451,
}
PEERS = {
    "L# Wp": (run_Lsharp, RandomWpMethodEqOracle),
    "KV Wp": (run_KV, RandomWpMethodEqOracle),
    "L* Wp": (run_Lstar, RandomWpMethodEqOracle),
    "L# W": (run_Lsharp, RandomWMethodEqOracle),
}
EVERYDAY = {
    "Counter to 8": partial(worlds.Counter, 8),
    "Vending machine": mealy.VendingMachine,
    "Walled room, 5 x 5": mealy.WalledRoom,
    "Lift, 3 floors": mealy.Lift,
    "Lock, 8 digits": mealy.Lock,
    "Random programs": mealy.Gadget,
}
TABLE_1 = {
    "Little Prince": worlds.LittlePrince,
    "Car Radio": worlds.CarRadio,
    "Grid World": worlds.GridWorld,
    "Rubik's Cube": worlds.RubiksCube,
    "16-bit register": worlds.Register,
}


class Run(NamedTuple):
    exact: bool
    moves: int
    senses: int
    seconds: float


class Counting(worlds.Counting):
    def reset(self):
        self.moves += 1
        self._world.reset()


def ours(world, seed, **options):
    box, began = Counting(world), time.process_time()
    model = worldsdsl.learn(box, seed=seed, **options)
    seconds = time.process_time() - began
    exact = model.stop == "converged" and worlds.is_exact(model, world)
    if options.get("use_reset"):
        exact = exact and mealy.is_exact_from_reset(model, world)
    return Run(exact, box.moves, box.senses, seconds)


def first_right(world, seed):
    """The moves after which the state learner first holds an exact machine."""
    box = Counting(world)
    learner = StateLearner(Probe(box, Budget()), random.Random(seed))
    was_checking = False
    while not learner.converged:
        learner.step()
        if learner.checking and not was_checking:
            machine, shown = learner.machine(), (world.sense("output"),)
            places = (Arrival(node, shown) for node in range(machine.states))
            if any(worlds.is_exact(replace(machine, state=place), world) for place in places):
                return box.moves
        was_checking = learner.checking
    return float("inf")


class Sul(SUL):
    def __init__(self, box):
        super().__init__()
        self.box = box

    def pre(self):
        self.box.reset()

    def post(self):
        pass

    def step(self, letter):
        self.box.act(letter)
        return self.box.sense("output")


def aalpy(world, seed, peer):
    random.seed(seed)
    box, began = Counting(world), time.process_time()
    (run, oracle), sul, inputs = PEERS[peer], Sul(box), [*box.actions]
    found = run(inputs, sul, oracle(inputs, sul), "mealy", print_level=0)
    seconds = time.process_time() - began
    number = {state: node for node, state in enumerate(found.states)}
    rows = [
        [Arrival(number[state.transitions[a]], (state.output_fun[a],)) for a in inputs]
        for state in found.states
    ]
    start = Arrival(number[found.initial_state], (None,))
    world.reset()
    exact = worlds.is_exact(StateMachine(inputs, box.sensors, rows, start), world)
    return Run(exact, box.moves, box.senses, seconds)


def repeat(measure, make, seeds, **options):
    return [measure(make(seed=s), s, **options) for s in range(FIRST_SEED, FIRST_SEED + seeds)]


def middle(runs, field="moves"):
    return median(getattr(run, field) for run in runs)


def exact(runs):
    return f"{sum(run.exact for run in runs)}/{len(runs)}"


def without_reset(files, seeds):
    makers = {name: make for name, make in files.items() if mealy.is_strongly_connected(make(0))}
    makers |= {f"random {size:,}": partial(mealy.random_mealy, size) for size in (50, 200, 1000)}
    columns = "`states`, all moves", "`auto`, all moves", "Ratio", "`auto` exact", "`auto` CPU s"
    heading("Machine (states)", "Better hW, first right", "Ours, first right", *columns)
    shares, everything = [], []
    for name, make in makers.items():
        size = len(make(seed=0).rows)
        count = min(seeds, {200: 3, 1000: 1}.get(size, seeds))
        first = median(repeat(first_right, make, count))
        states, auto = (repeat(ours, make, count, method=m) for m in ("states", "auto"))
        shares += [first / HW[name]] if name in HW else []
        everything += auto
        counts = [f"{x:,.0f}" for x in (first, middle(states), middle(auto))]
        ratio, seconds = f"{middle(auto) / middle(states):.2f}", f"{middle(auto, 'seconds'):.2f}"
        peer = f"{HW[name]:,}" if name in HW else ""
        row(f"{name} ({size})", peer, *counts, ratio, exact(auto), seconds)
    print(f"\nFirst right: {geometric_mean(shares):.2f} of hW's moves. Exact: {exact(everything)}.")


def with_reset(files, seeds):
    learners = {"`auto`": partial(ours, use_reset=True)}
    learners |= {peer: partial(aalpy, peer=peer) for peer in PEERS}
    heading("Machine (states)", *learners)
    totals = {name: [] for name in learners}
    for file, make in files.items():
        results = {name: repeat(learner, make, seeds) for name, learner in learners.items()}
        cells = (f"{middle(runs):,.0f} ({exact(runs)})" for runs in results.values())
        row(f"{file} ({len(make(0).rows)})", *cells)
        for name, runs in results.items():
            totals[name] += runs
    sums = (f"{sum(r.moves for r in runs) // seeds:,} ({exact(runs)})" for runs in totals.values())
    row("**Sum of means**", *sums)
    row("CPU s", *(f"{sum(r.seconds for r in runs) / seeds:.1f}" for runs in totals.values()))


def by_default(makers, seeds):
    heading("World", "Exact", "Moves", "Senses", "CPU s")
    for name, make in makers.items():
        runs = repeat(ours, make, seeds, max_moves=60_000)
        counts = (f"{middle(runs, field):,.0f}" for field in ("moves", "senses"))
        row(name, exact(runs), *counts, f"{middle(runs, 'seconds'):.2f}")


def read_files(folder):
    """For each file, a function from a seed to a fresh box."""
    if not (paths := sorted(folder.rglob("*.dot"))):
        raise SystemExit(f"no DOT files in {folder}; give AALpy's DotModels with --folder")
    found = {path.stem.split("__")[0]: mealy.from_dot(worldsdsl.load_dot(path)) for path in paths}
    return {name: lambda seed, world=world: copy(world) for name, world in found.items()}


def main():
    def files(servers):
        return {n: f for n, f in read_files(args.folder).items() if ("tcp_server" in n) == servers}

    parts = {
        "no-reset": lambda: without_reset(files(False), args.seeds or 10),
        "reset": lambda: with_reset(files(False), args.seeds or 5),
        "servers": lambda: with_reset(files(True), args.seeds or 3),
        "everyday": lambda: by_default(EVERYDAY, args.seeds or 10),
        "table1": lambda: by_default(TABLE_1, args.seeds or 20),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--seeds", type=int)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}")
    for name in args.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
