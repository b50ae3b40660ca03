"""How a register machine stands in a file. A source is a register's number, or `[value]`."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import msgspec

from ...core.readings import from_json, to_json
from .formats import Count, Names, require, require_rows
from .protocol import Machine
from .register_machine import Configuration, Constant, RegisterMachine, Source, Transition

# Not tuple[Any]: msgspec 0.23 crashes on the union of a bounded int and a fixed tuple.
_Sources = list[Count | Annotated[list[Any], msgspec.Meta(min_length=1, max_length=1)]]
_Configuration = tuple[Count, list[Any]]


class SavedRegisters(msgspec.Struct, tag="register machine", tag_field="kind"):
    holds: ClassVar[type[Machine]] = RegisterMachine

    transitions: list[list[tuple[Count, _Sources]]]
    shown: list[_Sources]
    state: _Configuration
    start: _Configuration | None

    @classmethod
    def of(cls, machine: RegisterMachine) -> Self:
        def plain(sources: Sequence[Source]) -> _Sources:
            return [each if isinstance(each, int) else [to_json(each.value)] for each in sources]

        def pair(state: Configuration) -> _Configuration:
            return state.control, [*map(to_json, state.values)]

        rows = [[(to, plain(sources)) for to, sources in row] for row in machine.transitions]
        start = machine.start and pair(machine.start)
        return cls(rows, [*map(plain, machine.shown)], pair(machine.state), start)

    def machine(self, actions: Names, sensors: Names) -> RegisterMachine:
        def sources(row: _Sources) -> tuple[Source, ...]:
            return tuple(s if isinstance(s, int) else Constant(from_json(s[0])) for s in row)

        def configuration(control: int, values: list[Any]) -> Configuration:
            return Configuration(control, tuple(map(from_json, values)))

        require_rows(self.transitions, actions)
        require(len(self.shown) == len(self.transitions), "each control state needs its sensors")
        machine = RegisterMachine(
            actions,
            sensors,
            tuple(tuple(Transition(to, sources(s)) for to, s in row) for row in self.transitions),
            tuple(map(sources, self.shown)),
            configuration(*self.state),
            self.start and configuration(*self.start),
        )
        self._check(machine.widths, len(sensors))
        return machine

    def _check(self, widths: list[int], sensors: int) -> None:
        arrivals = [self.state, self.start, *(each for row in self.transitions for each in row)]
        for control, held in filter(None, arrivals):
            require(control < len(widths), f"there is no control state {control}")
            require(len(held) == widths[control], "each register needs one source or value")
        for width, row, shown in zip(widths, self.transitions, self.shown, strict=True):
            require(len(shown) == sensors, "each sensor needs one source")
            for source in *shown, *(source for _, sources in row for source in sources):
                require(not isinstance(source, int) or source < width, f"no register {source}")
