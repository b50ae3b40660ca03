"""Chance and logs, beside AALpy's stochastic L* and RPNI.

python -m tests.benchmarks.chance [--folder DATA] [--seed N] [--cap SECONDS] [PART...]
"""

import argparse
import csv
import random
import resource
import time
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from aalpy.learning_algs import run_RPNI, run_stochastic_Lstar
from aalpy.learning_algs.stochastic.SamplingBasedObservationTable import (
    SamplingBasedObservationTable as PeerTable,
)
from aalpy.oracles import RandomWordEqOracle

import worldsdsl
from tests.automata import mealy
from tests.boxes.chancy import distance, error_on, sessions_of
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.automata.merging.active import ChanceLearner
from worldsdsl.engines.automata.stochastic import StochasticMachine

from .protocols import FOLDER, Counting, Sul
from .table1 import heading, row

FIRST_SEED = 7000  # the learners were developed on other seeds
MODELS = {  # with their minimal states
    "first_grid": 19,
    "second_grid": 42,
    "bluetooth": 16,
    "mqtt": 17,
    "tcp": 57,
    "shared_coin": 272,
    "slot_machine": 106,
}
LOG_STEPS = 3_000, 30_000
FLOOR = 2e-4  # an error below this counts as this, in a mean of ratios


def timed(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


def stochastic_lstar(dot, seed, cap):
    """It ends with the first round that passes the cap, if it has not stopped by then."""
    random.seed(seed)
    box, end, stop = Counting(dot.start(seed)), time.process_time() + cap, PeerTable.stop
    sul, inputs = Sul(box), [*dot.actions]
    options = {"automaton_type": "smm", "n_resample": 1000, "print_level": 0}
    with patch.object(
        PeerTable, "stop", lambda *a, **k: time.process_time() > end or stop(*a, **k)
    ):
        found = run_stochastic_Lstar(
            inputs, sul, RandomWordEqOracle(inputs, sul, 150, 5, 15), **options
        )
    number = {state: node for node, state in enumerate(found.states)}
    rows = [
        [
            {Arrival(number[to], (out,)): p for to, out, p in state.transitions[a] if to in number}
            for a in inputs
        ]
        for state in found.states
    ]
    start = Arrival(number[found.initial_state], (None,))
    return StochasticMachine(inputs, dot.sensors, rows, start, start), box.moves


def by_rounds(dot, seed, **options):
    """A run with default settings, and its moves and machine after each round."""
    rounds, step = [], ChanceLearner._round

    def watched(learner):
        done = step(learner)
        rounds.append((learner._probe.moves, learner._machine()))
        return done

    with patch.object(ChanceLearner, "_round", watched):
        return worldsdsl.learn(dot.start(seed), seed, "chance", **options), rounds


def share(rounds, errors, moves, error):
    """Of the peer's moves, after which our error stays at or below its error."""
    enough = (count for n, (count, _) in enumerate(rounds) if max(errors[n:]) <= error)
    return min(enough, default=float("inf")) / moves


def chance(folder, seed, cap):
    peers = "L*: moves", "states", "error", "CPU s"
    ours = "Ours: moves", "states", "error", "own estimate", "CPU s"
    heading("Model (minimal states)", *peers, *ours, "Share of L*'s moves")
    shares = []
    for name, states in MODELS.items():
        dot = worldsdsl.load_dot(folder / "mdps" / f"{name}.dot")
        (peer, moves), seconds = timed(stochastic_lstar, dot, seed, cap)
        (model, rounds), own = timed(by_rounds, dot, seed)
        target, errors = distance(peer, dot.machine), [distance(m, dot.machine) for _, m in rounds]
        shares.append(share(rounds, errors, moves, target))
        row(
            f"{name} ({states})",
            *(f"{moves:,}", peer.states, f"{target:.4f}", f"{seconds:.0f}"),
            *(f"{model.moves:,}", model.states, f"{errors[-1]:.4f}", f"{model.error:.4f}"),
            *(f"{own:.0f}", f"{shares[-1]:.3f}"),
        )
    row("Geometric mean", *[""] * 9, f"{geometric_mean(shares):.3f}")


def spin(folder, seed, cap):
    world = worldsdsl.load("std.worlds.spinning_grid").world("SpinningGrid")
    heading("Spin: seed", "Diversity", "Moves", "Furthest from a quarter", "CPU s")
    for each in range(seed, seed + 3):
        model, seconds = timed(worldsdsl.learn, world.start(each), each, "chance")
        worst = max(abs(p - 0.25) for p in model.machine.choices["spin"].values())
        row(each, model.diversity, f"{model.moves:,}", f"{worst:.3f}", f"{seconds:.1f}")


def rpni(sessions, actions):
    data = [
        (tuple(action for action, _ in session[:end]), session[end - 1][1])
        for session in sessions
        for end in range(1, len(session) + 1)
    ]
    found = run_RPNI(data, "mealy", print_info=False)
    number = {state: node for node, state in enumerate(found.states)}
    rows = [
        [
            Arrival(number[s.transitions[a]], (s.output_fun[a],)) if a in s.transitions else None
            for a in actions
        ]
        for s in found.states
    ]
    start = Arrival(number[found.initial_state], (None,))
    return worldsdsl.Model(
        StateMachine(actions, ("output",), rows, start, start), "finished", "", 0, 0
    )


def covers(box, sessions):
    seen = set()
    for session in sessions:
        box.reset()
        for action, _ in session:
            seen.add((box.state[0], action))
            box.act(action)
    return len(seen) == len(box.rows) * len(box.actions)


def boxes(folder, seed):
    files = sorted((folder / "automata").glob("*/*.dot"))
    found = {path.stem: mealy.from_dot(worldsdsl.load_dot(path)) for path in files}
    return found | {f"random {n}": mealy.random_mealy(n, seed) for n in (20, 50)}


def logs(folder, seed, cap):
    errors = "RPNI: mean error", "Ours", "Ratio, geometric mean", "Worse on"
    heading("Steps", "Machines", *errors, "Most states / true, all seen", "RPNI: CPU s", "Ours")
    every = [*boxes(folder, seed).values()]
    halves = {"kept aside": every[::2], "tuned on": every[1::2]}
    for steps, half in product(LOG_STEPS, halves):
        results, sizes = [], []
        for box in halves[half]:
            sessions = sessions_of(box, steps, seed=seed)
            tests = sessions_of(box, 10_000, seed=seed + 1)
            peer, slow = timed(rpni, sessions, box.actions)
            model, quick = timed(worldsdsl.learn_log, sessions, seed)
            results.append((error_on(peer, tests), error_on(model, tests), slow, quick))
            sizes += [model.states / len(box.rows)] * covers(box, sessions)
        theirs, mine, slow, quick = map(sum, zip(*results, strict=True))
        ratios = [max(b, FLOOR) / a for a, b, *_ in results if a > FLOOR]
        row(
            *(f"{steps:,}", f"{len(results)} {half}", f"{theirs / len(results):.4f}"),
            *(f"{mine / len(results):.4f}", f"{geometric_mean(ratios):.2f}"),
            sum(b > a for a, b, *_ in results),
            *(f"{max(sizes, default=0):.2f} (of {len(sizes)})", f"{slow:.1f}", f"{quick:.1f}"),
        )


def million(folder, seed, cap):
    heading("A million steps, from CSV", "States", "True", "CPU s", "MB, all told")
    every = boxes(folder, seed) | {"random 200": mealy.random_mealy(200, seed)}
    for name in "mosquitto__two_client_will_retain", "tcp_server_ubuntu_trans", "random 200":
        with TemporaryDirectory() as scratch, Path(scratch, "log.csv").open("w") as file:
            csv.writer(file).writerow(["session", "input", "output"])
            for number, session in enumerate(sessions_of(every[name], 1_000_000, seed=seed)):
                csv.writer(file).writerows((number, *step) for step in session)
            file.flush()
            model, seconds = timed(worldsdsl.learn_log, file.name)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        row(name, model.states, len(every[name].rows), f"{seconds:.1f}", memory)


def one_session(folder, seed, cap):
    heading("One session of 30,000 steps: seed", "States", "Exact", "CPU s")
    for each in range(seed, seed + 3):
        box = mealy.random_mealy(50, each)
        model, seconds = timed(worldsdsl.learn_log, sessions_of(box, 30_000, 30_000, each))
        row(each, model.states, mealy.is_exact_from_reset(model, box), f"{seconds:.1f}")


PARTS = {part.__name__: part for part in (million, one_session, logs, spin, chance)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*PARTS])
    parser.add_argument("--folder", type=Path, default=FOLDER.parent)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--cap", type=float, default=30)
    given = parser.parse_args()
    for name in given.parts:
        PARTS[name](given.folder, given.seed, given.cap)
