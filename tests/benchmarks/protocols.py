"""The state learner and `auto` beside AALpy, on real protocols and random machines.

python -m tests.benchmarks.protocols [--folder DOT_FILES] [--seeds N] [PART...]
"""

import argparse
import random
import time
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from aalpy.base import SUL
from aalpy.learning_algs import run_hW, run_KV, run_Lsharp, run_Lstar
from aalpy.learning_algs.resetless.resetless_oracles import RandomhWOracle
from aalpy.oracles import RandomWMethodEqOracle, RandomWpMethodEqOracle

import worldsdsl
from tests.automata import mealy, worlds
from worldsdsl.core.budget import Budget, BudgetSpentError
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.automata.probe import Probe
from worldsdsl.engines.automata.states.learner import StateLearner

from . import table1
from .table1 import heading, row

FIRST_SEED = 6000  # the learners were developed on other seeds
FOLDER = Path(__file__).resolve().parents[3] / "shared/data/automata"
HW_BUDGET = Budget(moves=100_000, seconds=3)  # CPU seconds
HW_CHECK = 20_000  # random moves, so that hW seldom stops at a wrong machine
TIMEOUT = 10  # seconds, for an everyday world
MOST_MOVES = 500_000  # a peer that is not right by then counts as so many
PROGRAMS = 50
# Moves until first right without a reset, median of 3, for the better of AALpy's and SIMPA's hW.
# They were measured once: SIMPA is a Java program, and AALpy's hW takes minutes on the large ones.
RECORDED = {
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
SUITED = {
    "Car Radio": (worlds.CarRadio, "diversity", False),
    "Grid World": (worlds.GridWorld, "diversity", False),
    "Rubik's Cube": (worlds.RubiksCube, "diversity", False),
    "Ring of 50, 50 sensors": (partial(worlds.LitRing, 50), "states", False),
    "5 states, 100 actions": (partial(mealy.random_mealy, 5, inputs=100), "states", False),
    "Random, 50 states": (partial(mealy.random_mealy, 50), "states", False),
    "Lift": (mealy.Lift, "states", False),
    "Random, 1,000 states, reset": (partial(mealy.random_mealy, 1000), "states", True),
}
EVERYDAY = {
    "Counter to 8": partial(worlds.Counter, 8),
    "Vending machine": mealy.VendingMachine,
    "Walled room, 5 x 5": mealy.WalledRoom,
    "Lift, 3 floors": mealy.Lift,
    "Lock, 8 digits": mealy.Lock,
}


class Run(NamedTuple):
    exact: bool
    converged: bool
    moves: int
    senses: int
    seconds: float
    check_moves: int = 0


class Counting(worlds.Counting):
    def reset(self):
        self.moves += 1
        self._world.reset()


def ours(world, seed, **options):
    box, began = Counting(world), time.process_time()
    model = worldsdsl.learn(box, seed=seed, **options)
    seconds = time.process_time() - began
    converged = model.stop == "converged"
    exact = converged and worlds.is_exact(model, world)
    if options.get("use_reset"):
        exact = exact and mealy.is_exact_from_reset(model, world)
    return Run(exact, converged, box.moves, box.senses, seconds, model.check_moves)


def is_right_somewhere(machine, world):
    places = (Arrival(node, (world.sense("output"),)) for node in range(machine.states))
    return any(worlds.is_exact(replace(machine, state=place), world) for place in places)


def first_right(world, seed):
    """The moves after which the state learner first holds an exact machine."""
    box = Counting(world)
    learner = StateLearner(Probe(box, Budget()), random.Random(seed))
    was_checking = False
    while not learner.converged:
        learner.step()
        if learner.checking and not was_checking and is_right_somewhere(learner.machine(), world):
            return box.moves
        was_checking = learner.checking
    return inf


class Referee(RandomhWOracle):
    """Stops hW at its first exact hypothesis."""

    def __init__(self, world):
        super().__init__(num_testing_steps=HW_CHECK)
        self.world, self.right = world, False

    def find_cex(self, hypothesis):
        self.right = is_right_somewhere(from_aalpy(hypothesis, self.world), self.world)
        if self.right:
            raise BudgetSpentError("moves")
        return super().find_cex(hypothesis)


def hw_first_right(world, seed):
    random.seed(seed)
    box, referee = table1.Rationed(world, HW_BUDGET), Referee(world)
    with suppress(BudgetSpentError):
        run_hW([*box.actions], Sul(box), referee, "mealy", False, print_level=0)
    return box.moves if referee.right else inf


def from_aalpy(found, world):
    number = {state: node for node, state in enumerate(found.states)}
    rows = [
        [Arrival(number[state.transitions[a]], (state.output_fun[a],)) for a in world.actions]
        for state in found.states
    ]
    start = Arrival(number.get(found.initial_state, 0), (None,))
    return StateMachine(world.actions, world.sensors, rows, start)


class Sul(SUL):
    def __init__(self, box):
        super().__init__()
        self.box = box

    def pre(self):
        if hasattr(self.box, "reset"):  # hW is given none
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
    world.reset()
    exact = worlds.is_exact(from_aalpy(found, world), world)
    return Run(exact, True, box.moves, box.senses, seconds)


class OverError(Exception):
    pass


class ResetReferee(RandomWpMethodEqOracle):
    """Stops the peer at its first exact hypothesis."""

    def __init__(self, sul, world):
        super().__init__([*world.actions], sul)
        self.world = world

    def find_cex(self, hypothesis):
        self.world.reset()
        if worlds.is_exact(from_aalpy(hypothesis, self.world), self.world):
            raise OverError
        while (found := super().find_cex(hypothesis)) is None:
            if self.box.moves > MOST_MOVES:
                raise OverError
        return found


def peer_until_right(run, box, world, seed, sul=Sul, referee=ResetReferee):
    random.seed(seed)
    box = Counting(box)
    oracle = referee(sul := sul(box), world)
    oracle.box = box
    with suppress(OverError):
        try:
            run([*world.actions], sul, oracle)
        except (AssertionError, SystemExit, KeyError, ValueError, RuntimeError, IndexError):
            return MOST_MOVES  # a wrong vote broke its invariants
    return min(box.moves, MOST_MOVES)


def repeat(measure, make, seeds, **options):
    return [measure(make(seed=s), s, **options) for s in range(FIRST_SEED, FIRST_SEED + seeds)]


def middle(runs, field="moves"):
    return median(getattr(run, field) for run in runs)


def exact(runs):
    return f"{sum(run.exact for run in runs)}/{len(runs)}"


def moves(count):
    return f"{count:,.0f}" if count < inf else "not done"


def without_reset(files, seeds):
    makers = {name: make for name, make in files.items() if mealy.is_strongly_connected(make(0))}
    makers |= {f"random {size:,}": partial(mealy.random_mealy, size) for size in (50, 200, 1000)}
    heading("Machine (states)", "AALpy hW", "Better hW, recorded", "Ours", "Ratio")
    ratios = {}
    for name, make in makers.items():
        size = len(make(seed=0).rows)
        first = median(repeat(first_right, make, fewer(seeds, size)))
        live = median(repeat(hw_first_right, make, seeds)) if size <= 50 else inf
        if (peer := min(live, RECORDED.get(name, inf))) < inf:
            ratios[name] = first / peer
        row(
            f"{name} ({size})",
            moves(live) if size <= 50 else "not run",
            moves(RECORDED[name]) if name in RECORDED else "",
            moves(first),
            f"{ratios[name]:.2f}" if name in ratios else "",
        )
    recorded = geometric_mean(ratios[name] for name in RECORDED if name in ratios)
    overall = geometric_mean(ratios.values())
    print(f"\nGeometric mean: {overall:.2f}; of the rows with a recorded figure, {recorded:.2f}.")


def by_method(seeds):
    """`auto` beside the method that suits the box, with the short check and with the default."""
    heading("Box", "Better method", "Moves, `check=0`", "CPU", "Moves, default", "CPU")
    for name, (make, method, use_reset) in SUITED.items():
        cells = []
        for check in 0, None:
            count = 1 if "1,000" in name else seeds
            options = {"check": check, "use_reset": use_reset}
            best, auto = (repeat(ours, make, count, method=m, **options) for m in (method, "auto"))
            cells += [f"{middle(auto, f) / middle(best, f):.1f}" for f in ("moves", "seconds")]
        row(name, f"`{method}`", *cells)


def fewer(seeds, size):
    return min(seeds, {200: 3, 1000: 1}.get(size, seeds))


def with_reset(groups, seeds):
    """Moves until right, summed over a group's files; then whole runs, each with its own check."""

    def until(run, world, seed):
        return peer_until_right(
            partial(run, automaton_type="mealy", print_level=0), world, world, seed
        )

    peers = {name.split()[0]: partial(until, run) for name, (run, _) in PEERS.items()}
    heading("Machines", "Ours", "Then the short check", "Exact", *peers)
    short, lstar = [], []
    ours(mealy.Lock("1"), 0, use_reset=True, check=0)  # so that no run pays for imports
    for group, makers in groups.items():
        runs = [r for make in makers for r in repeat(ours, make, seeds, use_reset=True, check=0)]
        lstar += [run for make in makers for run in repeat(aalpy, make, seeds, peer="L* Wp")]
        check = sum(run.check_moves for run in runs)
        counts = [sum(run.moves for run in runs) - check, check]
        counts += [sum(sum(repeat(peer, m, seeds)) for m in makers) for peer in peers.values()]
        cells = [moves(count / seeds) for count in counts]
        row(group, *cells[:2], exact(runs), *cells[2:])
        short += runs
    heading("Whole runs", "Exact", "Moves", "CPU s")
    for name, runs in ("Ours, `check=0`", short), ("L* with random Wp", lstar):
        seconds = sum(run.seconds for run in runs) / seeds
        row(name, exact(runs), moves(sum(run.moves for run in runs) / seeds), f"{seconds:.2f}")


def servers(makers, seeds):
    heading("Server", "Exact", "Wrong yet converged", "Until right", "Check", "CPU s")
    for name, make in makers.items():
        runs = repeat(ours, make, seeds, use_reset=True)
        wrong = sum(run.converged and not run.exact for run in runs)
        until = median(run.moves - run.check_moves for run in runs)
        cells = moves(until), moves(middle(runs, "check_moves")), f"{middle(runs, 'seconds'):.1f}"
        row(name, exact(runs), wrong, *cells)


def everyday(seeds):
    heading("World", "Exact", "Wrong yet converged", "Moves", "Senses", "CPU s")
    for name, make in (EVERYDAY | {"Random programs": mealy.Gadget}).items():
        runs = repeat(ours, make, seeds if name in EVERYDAY else PROGRAMS, timeout=TIMEOUT)
        wrong = sum(run.converged and not run.exact for run in runs)
        counts = (moves(middle(runs, field)) for field in ("moves", "senses"))
        row(name, exact(runs), wrong, *counts, f"{middle(runs, 'seconds'):.2f}")


def read_files(folder):
    """For each file's path, a function from a seed to a fresh box."""
    if not (paths := sorted(folder.rglob("*.dot"))):
        raise SystemExit(f"no DOT files in {folder}; give AALpy's DotModels with --folder")
    found = {path: mealy.from_dot(worldsdsl.load_dot(path)) for path in paths}
    return {path: lambda seed, world=world: copy(world) for path, world in found.items()}


def main():
    def files(large):
        found = read_files(args.folder).items()
        return {path: make for path, make in found if ("tcp_server" in path.stem) == large}

    def by_name(found):
        return {path.stem.split("__")[0]: make for path, make in found.items()}

    def grouped(found, key):
        return {key(path): [found[p] for p in found if key(p) == key(path)] for path in found}

    parts = {
        "no-reset": lambda: without_reset(by_name(files(False)), args.seeds or 5),
        "reset": lambda: with_reset(
            grouped(files(False), lambda p: p.parent.name), args.seeds or 5
        ),
        "servers": lambda: servers(by_name(files(True)), args.seeds or 3),
        "auto": lambda: by_method(args.seeds or 3),
        "everyday": lambda: everyday(args.seeds or 5),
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
