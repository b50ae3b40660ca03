"""What each value that steers covering is worth: the same tasks, with that value made neutral.

python -m tests.benchmarks.ablation_rules [--sets tables grids] [--every N]

Tables are those of `induce_tables`, on three folds. Grids are ARC tasks of the half tuned on
whose outputs keep their shape. Their tests and sources are built once, as in the second round, and
only covered again.
"""

import argparse
import time
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from sklearn.model_selection import StratifiedKFold

import worldsdsl
from tests.benchmarks import induce_arc, induce_tables
from tests.benchmarks.induce import table
from worldsdsl.core import budget
from worldsdsl.engines.induce import tuning
from worldsdsl.engines.induce.concept import Concept
from worldsdsl.engines.induce.findings import Findings
from worldsdsl.engines.induce.pieces import CellPieces
from worldsdsl.engines.induce.rules import Rules
from worldsdsl.engines.induce.vocabulary import Vocabulary
from worldsdsl.engines.induce.work import Work

NOTHING = {"GROWTH": tuning.GROWTH}
FOR_TABLES = {
    "CUT_DEPTH": 1,
    "CONCEPT_SHARE": 1,
    "ROW_BEAM": 1,
}
FOR_GRIDS = {
    "CONJUNCTS": 2,
    "STEMS": 1,
    "PARTNERS_PER_WIDTH": 30,
}


def rows(settings, tasks):
    """Each task gives its score and size, whatever the settings."""
    totals = {setting: np.zeros(3) for setting in (NOTHING | settings).items()}
    for task in tasks:
        for (name, value), total in totals.items():
            with patch.object(tuning, name, value):
                began = time.process_time()
                total += (*task(), time.process_time() - began)
    for (name, value), total in totals.items():
        yield "nothing" if name in NOTHING else f"{name} = {value}", *total.round(1)


def tables(options):
    folds = StratifiedKFold(3, shuffle=True, random_state=5)
    search = SimpleNamespace(seed=5, limit=1, tolerance=None, show=False)
    tasks = (
        lambda each=(*data, *split): induce_tables.fold(*each, search)[::2]
        for name, *data in induce_tables.tables()
        if name not in ("monk1", "monk2")  # which rules do not solve
        for split in folds.split(*data[:2])
    )
    table(["Changed", "Per cent, summed", "Operators", "Seconds"], rows(FOR_TABLES, tasks))


def covering(task, library):
    seen, unseen = (worldsdsl.Examples.of(*induce_arc.pairs(task, p)) for p in ("train", "test"))
    vocabulary = Vocabulary(library, seen.inputs, seen.labels)
    work = Work(budget.Budget(), budget.silent)

    def fresh():
        return Findings(seen, vocabulary, 0, None, 0, work.memory)

    def run():
        findings = fresh()
        Rules(vocabulary, findings, work).cover(pieces, 2)
        right = Concept(findings.best.term, "unsure", "").accuracy(unseen) == 1
        return right, right * findings.best.size

    allowance = tuning.FIRST_ALLOWANCE * tuning.GROWTH**2
    pieces = next(CellPieces(vocabulary, fresh(), work).pieces(allowance))
    return run


def grids(options):
    library = worldsdsl.load("std.transforms").operators("Transforms")
    tasks = [
        task
        for task in induce_arc.tasks(induce_arc.TASKS, "tuned")
        if all(np.shape(pair["input"]) == np.shape(pair["output"]) for pair in task["train"])
    ][:: options.every]
    runs = (covering(task, library) for task in tasks)
    table(["Changed", f"Right, of {len(tasks)}", "Operators", "Seconds"], rows(FOR_GRIDS, runs))


def main():
    sets = {each.__name__: each for each in (tables, grids)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    parser.add_argument("--every", type=int, default=1, help="take one ARC task in so many")
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)
    for name in options.sets:
        sets[name](options)


if __name__ == "__main__":
    main()
