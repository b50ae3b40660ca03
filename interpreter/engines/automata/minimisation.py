"""A complete machine as plain tables, made minimal, with the words that tell its states apart."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from ...core.graphs import numbered
from .trace import Word

Rows = Sequence[Sequence[int]]
Outputs = Sequence[Sequence[Any]]  # hashable


class Table(NamedTuple):
    targets: Rows  # [state][action]
    outputs: Outputs
    tests: Sequence[Sequence[Word]]  # [state]; any two states share a test that parts them


def minimise(
    targets: Rows, outputs: Outputs, tick: Callable[[], None] = lambda: None
) -> tuple[Table, list[int]]:
    """The minimal machine, and what each state became. State 0 stays state 0.

    `tick` is called often, and may raise.
    """
    paths = _splitting_paths(targets, outputs, tick)
    merged = numbered(path[-1][0] for path in paths)
    members = list({new: old for old, new in enumerate(merged)}.values())
    table = Table(
        [[merged[target] for target in targets[old]] for old in members],
        [outputs[old] for old in members],
        [[word for _, word in paths[old][1:]] for old in members],
    )
    return table, merged


# The blocks that a state has been in, each with the word that made it.
Path = list[tuple[int, Word]]


def _splitting_paths(targets: Rows, outputs: Outputs, tick: Callable[[], None]) -> list[Path]:
    """Moore's refinement, a round for each length of word, so that the words are short.

    Where no words are wanted, `coarsest_partition` is quicker.
    """
    paths: list[Path] = [[(0, [])] for _ in targets]
    blocks, count = [list(range(len(targets)))], 1
    earlier: list[Path] | None = None
    while True:
        before, finished = count, []
        while blocks:
            tick()
            block = blocks.pop()
            split = _split(block, targets, outputs, earlier)
            if split is None:
                finished.append(block)
                continue
            word, parts = split
            for part in parts:
                count += 1
                for state in part:
                    paths[state] = [*paths[state], (count, word)]
            blocks += [part for part in parts if len(part) > 1]
        if count == before:
            return paths
        blocks, earlier = finished, list(paths)


def _split(
    block: list[int], targets: Rows, outputs: Outputs, earlier: list[Path] | None
) -> tuple[Word, list[list[int]]] | None:
    """The word that cuts the block into most parts, and the parts."""
    best: tuple[Word, list[list[int]]] | None = None
    for action in range(len(targets[0])):
        keys: Sequence[Hashable]
        if earlier is None:
            word, keys = [action], [outputs[state][action] for state in block]
        else:
            after = [earlier[targets[state][action]] for state in block]
            levels = zip(*after, strict=False)
            level = next((row for row in levels if any(x[0] != row[0][0] for x in row)), None)
            if level is None:
                continue
            word, keys = [action, *level[0][1]], [number for number, _ in level]
        parts: dict[Hashable, list[int]] = {}
        for state, key in zip(block, keys, strict=True):
            parts.setdefault(key, []).append(state)
        if len(parts) > (len(best[1]) if best else 1):
            best = word, list(parts.values())
    return best
