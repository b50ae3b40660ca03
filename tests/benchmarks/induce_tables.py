"""Tables, beside a default scikit-learn tree: `python -m tests.benchmarks.induce_tables`.

Both are cross-validated on the same stratified folds. A tree's size is its nodes, and a concept's
its operators. Each search has `--limit` CPU seconds. It needs scikit-learn, which bundles the first
three sets. The MONK's problems (Thrun et al., 1991) are made from their definitions: all 432
robots, with 5% of the training labels flipped in the third.
"""

import argparse
import time
from itertools import product
from types import SimpleNamespace

import numpy as np
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import worldsdsl
from worldsdsl.core import budget

ROBOTS = np.array(list(product(*(range(1, n + 1) for n in (3, 3, 2, 3, 4, 2)))))


def tables():
    for name in ("iris", "wine", "breast_cancer"):
        data = getattr(datasets, f"load_{name}")()
        yield name, data.data, data.target_names[data.target], 0
    a1, a2, _, a4, a5, _ = ROBOTS.T
    yield "monk1", ROBOTS, (a1 == a2) | (a5 == 1), 0
    yield "monk2", ROBOTS, (ROBOTS == 1).sum(axis=1) == 2, 0
    yield "monk3", ROBOTS, ((a5 == 3) & (a4 == 1)) | ((a5 != 4) & (a2 != 3)), 0.05


def named(rows):
    return [{f"a{n}": value for n, value in enumerate(row, 1)} for row in rows.tolist()]


def fold(rows, labels, noise, train, test, options):
    given = labels[train]
    if noise:
        given = given ^ (np.random.default_rng(options.seed).random(len(train)) < noise)
    tree = DecisionTreeClassifier(random_state=0).fit(rows[train], given)
    concept = worldsdsl.induce(
        named(rows[train]), given.tolist(), timeout=options.limit, tolerance=options.tolerance
    )
    if options.show:
        print(concept.stop, concept)
    ours = np.mean(np.array(concept.predict(named(rows[test]))) == labels[test])
    return (
        100 * ours,
        100 * tree.score(rows[test], labels[test]),
        concept.size,
        tree.tree_.node_count,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--limit", type=float, default=2)
    parser.add_argument("--tolerance", type=float)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    budget.time = SimpleNamespace(monotonic=time.process_time)
    folds, means = StratifiedKFold(options.folds, shuffle=True, random_state=options.seed), []
    print("| Table | Ours, % | Tree, % | Operators | Nodes |")
    for name, rows, labels, noise in tables():
        if name in (options.only or [name]):
            runs = [
                fold(rows, labels, noise, *split, options) for split in folds.split(rows, labels)
            ]
            means.append(np.mean(runs, axis=0))
            print(f"| {name} |", *(f"{mean:.1f} |" for mean in means[-1]), flush=True)
    print("| mean |", *(f"{mean:.1f} |" for mean in np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
