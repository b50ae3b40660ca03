"""A register machine as a world: a variable for control, and a list for the registers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...engines.automata.register_machine import Constant, RegisterMachine, Source, Transition
from .spelling import Names, Readings, bracketed, declared, indented


def register_members(machine: RegisterMachine, given: Sequence[str]) -> Iterator[str]:
    return _World(machine).members()


class _World:
    """Control states that do alike share a line, so a stack has one to push and one to pop."""

    def __init__(self, machine: RegisterMachine) -> None:
        self._machine, self._first = machine, machine.start or machine.state
        names = Names(machine.sensors)
        self._at, self._held = names.new("at"), names.new("held")
        self._readings = Readings(sorted(machine.readings, key=repr), names)
        order = [control for control, _ in machine.ways(self._first)]
        self._number = {control: number for number, control in enumerate(order)}

    def members(self) -> Iterator[str]:
        machine, readings = self._machine, self._readings
        yield from readings.lines
        yield f"state {self._at}: 0..{len(self._number) - 1} = 0"
        opening = f"state {self._held}: list[{readings.type}, {max(1, *machine.widths)}] = ["
        yield from bracketed(opening, [readings[value] for value in self._first.values], "]")
        for index, sensor in enumerate(machine.sensors):
            cases = {c: self._value(machine.shown[c][index]) for c in self._number}
            *others, (usual, _) = self._grouped(cases)
            choices = [f"{value} if {test} else" for value, test in others]
            yield from bracketed(f"sensor {declared(sensor)} = (", [*choices, usual], ")", "")
        for index, action in enumerate(machine.actions):
            cases = {c: self._move(c, machine.transitions[c][index]) for c in self._number}
            yield from ("", f"action {declared(action)}:", *indented(self._branches(cases)))

    def _grouped(self, cases: dict[int, str]) -> list[tuple[str, str]]:
        """Each text with the test for its control states; the commonest comes last."""
        groups = defaultdict(list)
        for control, text in cases.items():
            groups[text].append(self._number[control])
        return [
            (text, f"{self._at} == {states[0]}" if len(states) == 1 else f"{self._at} in {states}")
            for text, states in sorted(groups.items(), key=lambda group: len(group[1]))
        ]

    def _branches(self, cases: dict[int, str]) -> Iterator[str]:
        *others, (usual, _) = self._grouped(cases)
        for number, (body, test) in enumerate(others):
            yield from (f"{'elif' if number else 'if'} {test}:", *indented(body.split("\n")))
        yield from ("else:", *indented(usual.split("\n"))) if others else usual.split("\n")

    def _move(self, control: int, transition: Transition) -> str:
        lines, step = [], self._number[transition.target] - self._number[control]
        if (held := self._list(transition.sources, self._machine.widths[control])) != self._held:
            lines.append(f"{self._held} = {held}")
        if step:
            lines.append(f"{self._at} {'+' if step > 0 else '-'}= {abs(step)}")
        return "\n".join(lines) or "pass"

    def _list(self, sources: Sequence[Source], width: int) -> str:
        """Registers that stay in order are a slice."""
        parts = []
        runs = groupby(enumerate(sources), lambda e: e[1] - e[0] if isinstance(e[1], int) else None)
        for shift, run in runs:
            places = [place for place, _ in run]
            if shift is None:
                parts.append(f"[{', '.join(self._value(sources[place]) for place in places)}]")
                continue
            first, end = places[0] + shift, places[-1] + shift + 1
            bounds = f"[{first or ''}:{end if end < width else ''}]"
            parts.append(self._held + bounds.replace("[:]", ""))
        return " + ".join(parts) or (
            f"{self._held}[1:]" if width == 1 else "[]" if width else self._held
        )

    def _value(self, source: Source) -> str:
        if isinstance(source, Constant):
            return self._readings[source.value]
        return f"{self._held}[{source}]"
