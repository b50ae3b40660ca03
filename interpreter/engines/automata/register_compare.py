"""Comparing two register machines, in time polynomial in their sizes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from ...core.graphs import Search
from .register_machine import Constant, RegisterMachine, Source

_Controls = tuple[int, int]
_Node = tuple[_Controls, Source, Source, str, str | None]  # and a sensor, and the last action


def register_differences(
    one: RegisterMachine, other: RegisterMachine, actions: Sequence[str], tick: Callable[[], None]
) -> Iterator[tuple[tuple[str, ...], str, Hashable, Hashable]]:
    """Runs, shortest first, each with a sensor and the two readings that differ.

    Both controls run forward together. Then each reading is traced back along all of their moves,
    to the two values that it copies from where the machines stand.
    """
    columns = {name: (one.actions.index(name), other.actions.index(name)) for name in actions}
    entries = defaultdict(list)

    def onward(pair: _Controls) -> Iterator[tuple[str, _Controls]]:
        for action, (a, b) in columns.items():
            mine, theirs = one.transitions[pair[0]][a], other.transitions[pair[1]][b]
            entries[mine.target, theirs.target].append((action, pair, mine.sources, theirs.sources))
            yield action, (mine.target, theirs.target)

    def back(node: _Node) -> Iterator[tuple[str, _Node]]:
        tick()
        pair, x, y, sensor, last = node
        for action, before, mine, theirs in entries[pair]:
            yield action, (before, _of(x, mine), _of(y, theirs), sensor, last or action)

    origin = one.state.control, other.state.control
    shown: list[_Node] = [
        (pair, x, other.shown[pair[1]][other.sensors.index(sensor)], sensor, None)
        for pair in Search([origin], onward)
        for sensor, x in zip(one.sensors, one.shown[pair[0]], strict=True)
    ]
    search = Search(shown, back)
    for number, (pair, x, y, sensor, _) in enumerate(search):
        if pair == origin and (first := _value(x, one)) != (second := _value(y, other)):
            yield search.path(number)[1][::-1], sensor, first, second


def _of(source: Source, sources: Sequence[Source]) -> Source:
    return source if isinstance(source, Constant) else sources[source]


def _value(source: Source, machine: RegisterMachine) -> Hashable:
    return source.value if isinstance(source, Constant) else machine.state.values[source]
