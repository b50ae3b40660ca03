"""A register machine's control automaton as DOT, to look at."""

from collections.abc import Iterator

from ...engines.automata.register_machine import Constant, RegisterMachine, Source
from .text import escape


def register_lines(machine: RegisterMachine) -> Iterator[str]:
    """An edge lists what the registers of its target are given."""
    yield "node [shape=box, style=rounded]"
    for control, shown in enumerate(machine.shown):
        lines = map("{} = {}".format, machine.sensors, map(_spelt, shown))
        label = "\\n".join([f"c{control}", *map(escape, lines)])
        yield f'c{control} [label="{label}"]'
    for control, row in enumerate(machine.transitions):
        for action, (target, sources) in zip(machine.actions, row, strict=True):
            label = escape(f"{action}: [{', '.join(map(_spelt, sources))}]")
            yield f'c{control} -> c{target} [label="{label}"]'


def _spelt(source: Source) -> str:
    return repr(source.value) if isinstance(source, Constant) else f"r{source}"
