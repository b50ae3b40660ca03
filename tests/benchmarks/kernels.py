"""Compiled operators beside the same ones hand-written in numpy, on 8 x 8 bitboards.

Usage: python -m tests.benchmarks.kernels
"""

import numpy as np

import worldsdsl
from tests.benchmarks.stepping import rates
from worldsdsl.core.boards import Boards
from worldsdsl.core.columns import Lists, equal


def selective_disj(flags, masks):
    words = masks.reduce(np.bitwise_or, masks.items.words * flags.items, 0)
    return masks.ground.holding(words)


def max_components(masks):
    sizes = masks.items.count()
    return masks.holding(sizes == masks.spread(masks.reduce(np.maximum, sizes, 0)))


def max_component(masks):
    ranks = (masks.items.count() << 32) - np.arange(len(masks.items))
    return masks.holding(ranks == masks.spread(masks.reduce(np.maximum, ranks, 0)))


BY_HAND = {
    "ObjConj(Mask, Mask) -> Mask": lambda a, b: a & b,
    "Put4Neighbors(Mask) -> Mask": lambda m: m.grow(4),
    "SplitToGroups4(Mask) -> list[Mask]": lambda m: Lists(*m.components(4)),
    "SplitToGroups(Mask) -> list[Mask]": lambda m: Lists(*m.singles()),
    "MultipleConj(Mask, list[Mask]) -> list[Mask]": lambda m, ms: ms.holding(
        ms.spread(m) & ms.items
    ),
    "SelectiveDisj(list[bool], list[Mask]) -> Mask": selective_disj,
    "MaxComponents(list[Mask]) -> list[bool]": max_components,
    "MaxComponent(list[Mask]) -> list[bool]": max_component,
}


def arguments(rows):
    rng = np.random.default_rng(1)
    mask = Boards.from_cells(rng.random((rows, 8, 8)) < 0.2, np.ones((1, 8, 8), np.bool_))
    parts = Lists(*mask.components(4), mask.cleared())
    flags = parts.holding(rng.random(len(parts.items)) < 0.2)
    return {"Mask": mask, "list[Mask]": parts, "list[bool]": flags}


def nanoseconds(operator, rows):
    """For one row: compiled, then hand-written."""
    given = list(map(arguments(rows).get, operator.inputs))
    functions, calls = (operator.kernel, BY_HAND[operator.signature]), 100_000 // rows
    assert equal(*(function(*given) for function in functions)).all()
    runs = (lambda f=f: [len(f(*given)) for _ in range(calls)] for f in functions)
    return [1e9 / rate for rate in rates(rows * calls, *runs)]


def main():
    table = worldsdsl.load("std.operators").operators("Induce2010")
    print("| Operator | 200 rows: ns a row | by hand | 20,000 rows: ns a row | by hand |")
    print("|---|--:|--:|--:|--:|")
    for operator in (each for each in table.operators if each.signature in BY_HAND):
        figures = [*nanoseconds(operator, 200), *nanoseconds(operator, 20_000)]
        print(f"| `{operator.name}` | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
