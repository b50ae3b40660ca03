"""Table 1 of Rivest and Schapire (1987) beside our learners and AALpy's hW, and growth.

python -m tests.benchmarks.table1 [--full]
"""

import argparse
import random
import time
from collections import Counter
from functools import partial
from statistics import median_low
from typing import NamedTuple

from aalpy.base import SUL
from aalpy.learning_algs import run_hW
from aalpy.learning_algs.resetless.resetless_oracles import RandomhWOracle

import worldsdsl
from tests.automata import worlds
from worldsdsl.core.budget import Budget, BudgetSpentError
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.automata.paper.many import ManyLearner
from worldsdsl.engines.automata.paper.permutation import PermutationLearner
from worldsdsl.engines.automata.paper.simple import SimpleLearner
from worldsdsl.engines.automata.probe import Probe

FIRST_SEED = 1000  # the methods were developed on seeds below 100
PATIENT = 3600  # seconds on the learners' own clocks
HW_CHECK = 1_000  # random moves; about as long as the shortest final check of the paper methods
WORLDS = {
    "Little Prince (4)": worlds.LittlePrince,
    "Car Radio (9)": worlds.CarRadio,
    "Grid World (27)": worlds.GridWorld,
    "Rubik's Cube (54)": worlds.RubiksCube,
}
PRINTED = {  # version: seconds on a MicroVAX II, moves, senses, experiments
    "Little Prince (4)": {"P": (0.1, 303, 102, 51), "M": (0.2, 900, 622, 50)},
    "Car Radio (9)": {"M": (3.7, 27_695, 9_557, 1_146)},
    "Grid World (27)": {"M": (90.4, 583_195, 123_371, 9_403)},
    "Rubik's Cube (54)": {"P": (126.3, 58_311, 4_592, 2_296), "M": (401.3, 188_405, 79_008, 2_874)},
}


class Run(NamedTuple):
    verdict: str
    moves: int  # without the check
    check_moves: int | None
    senses: int
    experiments: int | None
    seconds: float


class Rationed(worlds.Counting):
    """One budget for every method, in CPU time, so that a busy machine changes no result."""

    def __init__(self, world, budget):
        super().__init__(world)
        self.most_moves, self.deadline = budget.moves, time.process_time() + budget.seconds

    def act(self, action):
        late = self.moves % 64 == 0 and time.process_time() > self.deadline
        if late or self.moves >= self.most_moves:
            raise BudgetSpentError("moves")
        super().act(action)


def by_the_paper(kind):
    def learn(box, seed):
        learner = kind(Probe(box, Budget(seconds=PATIENT)), random.Random(seed))
        while not learner.converged:
            learner.step()
        return [learner.machine()], box.moves - learner.settled, learner.experiments

    return learn


def by_default(box, seed, check=None):
    model = worldsdsl.learn(box, seed=seed, timeout=PATIENT, check=check)
    if model.stop != "converged":
        raise BudgetSpentError("moves")
    return [model], model.check_moves, model.experiments


class Sul(SUL):
    def __init__(self, box):
        super().__init__()
        self.box = box

    def pre(self):
        pass

    def post(self):
        pass

    def step(self, letter):
        self.box.act(letter)
        self.output = tuple(self.box.sense(sensor) for sensor in self.box.sensors)
        return (self.output,)  # hW unwraps a tuple of one


def by_hw(box, seed):
    """Its model counts as exact if it is so from any one of its states."""
    random.seed(seed)
    sul, oracle = Sul(box), RandomhWOracle(num_testing_steps=HW_CHECK)
    mealy = run_hW([*box.actions], sul, oracle, "mealy", False, print_level=0)
    number = {state: node for node, state in enumerate(mealy.states)}
    rows = [
        [Arrival(number[state.transitions[a]], state.output_fun[a]) for a in box.actions]
        for state in mealy.states
    ]
    places = [Arrival(node, sul.output) for node in number.values()]
    return [StateMachine(box.actions, box.sensors, rows, place) for place in places], HW_CHECK, None


METHODS = {
    "`simple`": by_the_paper(SimpleLearner),
    "`permutation`": by_the_paper(PermutationLearner),
    "`many`": by_the_paper(ManyLearner),
    "default": by_default,
    "default, `check=0`": partial(by_default, check=0),
    "AALpy hW": by_hw,
}


def measure(method, world, seed, budget):
    box, began = Rationed(world, budget), time.process_time()
    models, check_moves, experiments, verdict = [], None, None, "WRONG"
    try:
        models, check_moves, experiments = METHODS[method](box, seed)
    except BudgetSpentError:
        verdict = "no model"
    except InputError:
        verdict = "refused"
    seconds = time.process_time() - began
    if any(worlds.is_exact(model, world) for model in models):
        verdict = "exact"
    return Run(
        verdict, box.moves - (check_moves or 0), check_moves, box.senses, experiments, seconds
    )


def repeat(method, make, seeds, budget):
    """A method whose first two runs both spend the budget is not run again."""
    runs = []
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        runs.append(measure(method, make(seed=seed), seed, budget))
        if [run.verdict for run in runs] == ["no model"] * 2:
            break
    return runs


def middle(runs, field):
    values = [value for run in runs if (value := getattr(run, field)) is not None]
    if not values:
        return ""
    return f"{median_low(values):.2f}" if field == "seconds" else f"{median_low(values):,}"


def verdicts(runs):
    return ", ".join(f"{n} {name}" for name, n in Counter(run.verdict for run in runs).items())


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def table_1(seeds, budget):
    columns = "Moves until right", "Check", "Senses", "Experiments", "CPU s"
    heading("World (diversity)", "Method", "Runs", *columns)
    for name, make in WORLDS.items():
        for version, (seconds, *counts) in PRINTED[name].items():
            moves, senses, experiments = (f"{count:,}" for count in counts)
            row(name, f"1987, version {version}", "", moves, "none", senses, experiments, seconds)
        for method in METHODS:
            runs = repeat(method, make, seeds, budget)
            row(name, method, verdicts(runs), *(middle(runs, field) for field in Run._fields[1:]))


def growth(sizes, seeds, budget):
    heading("Diversity", *METHODS)
    given_up = set()
    for size in sizes:
        cells = dict.fromkeys(METHODS, "not run")
        for method in [method for method in METHODS if method not in given_up]:
            runs = repeat(method, lambda seed, size=size: shuffler(size, seed), seeds, budget)
            cells[method] = f"{middle(runs, 'moves')} / {middle(runs, 'seconds')} s"
            if any(run.verdict != "exact" for run in runs):
                cells[method] += f" ({verdicts(runs)})"
            if all(run.verdict == "no model" for run in runs):
                cells[method] = "no model"
                given_up.add(method)
        row(size, *cells.values())


def shuffler(size, seed):
    """Three random permutations of cells in three colours. The first is one cycle through all."""
    rng = random.Random(seed)
    sources = {"a": [*range(1, size), 0]} | {name: rng.sample(range(size), size) for name in "bc"}
    return worlds.Cells(sources, {"window": 0}, rng.sample([n % 3 for n in range(size)], size))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="more seeds and a larger budget")
    full = parser.parse_args().full
    budget = Budget(moves=2_000_000, seconds=60) if full else Budget(moves=600_000, seconds=5)
    print(f"Medians. Each run may take {budget.moves:,} moves and {budget.seconds} CPU s.")
    table_1(20 if full else 5, budget)
    growth([5, 10, 20, 40, 80, 160][: 6 if full else 5], 5 if full else 3, budget)


if __name__ == "__main__":
    main()
