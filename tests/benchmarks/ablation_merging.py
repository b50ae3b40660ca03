"""What each heuristic of state merging is worth: the same runs with it turned off.

python -m tests.benchmarks.ablation_merging [--seeds N] [--sets logs ...] [heuristic ...]

Each cell has the error, as a geometric mean, and the CPU seconds.
"""

import argparse
from contextlib import nullcontext
from pathlib import Path
from statistics import geometric_mean
from unittest.mock import patch

import worldsdsl
from tests.automata.mealy import random_mealy
from tests.benchmarks.chance import FOLDER, boxes, timed
from tests.benchmarks.table1 import heading, row
from tests.boxes.chancy import distance, error_on, sessions_of
from tests.boxes.test_logs import Mailbox
from worldsdsl.engines.automata.merging import tuning
from worldsdsl.engines.automata.merging.fitting import Fitter
from worldsdsl.engines.automata.merging.growing import Graph
from worldsdsl.engines.automata.merging.search import _Search

FLOOR = 1e-3  # a smaller error counts as this


def without_change(name):
    return patch.object(_Search, name, lambda _, graph: iter([graph]))


WITHOUT = {  # with the sets on which each is at work
    "restarts": (patch.object(tuning, "RESTARTS", 0), "short"),
    "momentum": (patch.object(tuning, "MOMENTUM", 0), "short long"),
    "pardon": (patch.object(tuning, "PARDON", 0), "glitches"),
    "cloning": (without_change("_cloned"), "short long chance"),
    "tidying": (without_change("_tidied"), "short chance"),
    "regrowing": (without_change("_regrown"), "glitches chance"),
    "parting": (without_change("_parted"), "glitches twins"),
    "habits": (patch.multiple(tuning, BY_SYMBOL=1e6, BY_OUTPUT=1e6), "short chance"),
    "waiting": (
        patch.object(Graph, "_urgency", lambda g, e: (False, len(g._blue[e]))),
        "short sparse",
    ),
    "explaining": (patch.object(Fitter, "_explained", lambda _, graph: graph), "glitches"),
}


def protocols(pattern, every=1):
    return lambda *given: [box for name, box in boxes(*given).items() if pattern in name][::every]


def with_memory(*given):
    return [Mailbox(), *protocols("two_client", every=2)(*given)]


def random_machines(_, seed):
    return [random_mealy(50, 4 * seed + n) for n in range(4)]


def on_logs(machines, steps, glitches=0.0):
    def runs(folder, seed):
        for box in machines(folder, seed):
            sessions = sessions_of(box, steps, seed=seed, glitches=glitches)
            model, seconds = timed(worldsdsl.learn_log, sessions, seed)
            yield error_on(model, sessions_of(box, 10_000, seed=seed + 1)), seconds

    return runs


def on_chance(pattern, **options):
    def runs(folder, seed):
        for dot in map(worldsdsl.load_dot, sorted(folder.glob(f"mdps/{pattern}.dot"))):
            model, seconds = timed(worldsdsl.learn, dot.start(seed), seed, "chance", **options)
            yield distance(model.machine, dot.machine), seconds

    return runs


SETS = {
    "short": on_logs(protocols("", every=2), 3_000),
    "long": on_logs(protocols("", every=2), 30_000),
    "sparse": on_logs(random_machines, 6_500),
    "glitches": on_logs(with_memory, 40_000, glitches=0.01),
    "chance": on_chance("*", max_moves=20_000),
    "twins": on_chance("mqtt"),
}


def cell(runs, folder, seeds):
    errors, seconds = zip(*(run for seed in seeds for run in runs(folder, seed)), strict=True)
    return f"{geometric_mean(max(error, FLOOR) for error in errors):.4f}, {sum(seconds):.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heuristics", nargs="*", default=[*WITHOUT], help=", ".join(WITHOUT))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=[*SETS])
    parser.add_argument("--folder", type=Path, default=FOLDER.parent)
    parser.add_argument("--seed", type=int, default=9000)
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    heading("Without", *given.sets)
    seeds = range(given.seed, given.seed + given.seeds)
    for name in "nothing", *given.heuristics:
        change, sets = WITHOUT.get(name, (nullcontext(), SETS))
        with change:
            row(
                name, *(cell(SETS[s], given.folder, seeds) if s in sets else "" for s in given.sets)
            )


if __name__ == "__main__":
    main()
