"""A control automaton with registers: a register Mealy machine without guards."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from operator import itemgetter
from typing import NamedTuple

from ...core.graphs import Search, routes
from .protocol import UNKNOWN, Machine, Output, Test

Values = tuple[Hashable, ...]
Register = tuple[int, int]  # a control state, and a number among its registers


class Constant(NamedTuple):
    """A value that comes from no register. What `push(3)` writes is a constant of that action."""

    value: Hashable


Source = int | Constant


class Transition(NamedTuple):
    target: int
    sources: tuple[Source, ...]  # for each register of the target


class Configuration(NamedTuple):
    control: int
    values: Values  # of that control state's registers


@dataclass(frozen=True)
class RegisterMachine(Machine):
    """The actions alone drive the control state, which says what each of them copies."""

    actions: tuple[str, ...]
    sensors: tuple[str, ...]
    transitions: tuple[tuple[Transition, ...], ...]  # [control state][action]
    shown: tuple[tuple[Source, ...], ...]  # [control state][sensor]
    state: Configuration
    start: Configuration | None = None

    @cached_property
    def widths(self) -> list[int]:
        """How many registers each control state has."""
        widths = {to: len(sources) for row in self.transitions for to, sources in row}
        widths |= {control: len(values) for control, values in self._origins}
        return [widths.get(control, 0) for control in range(len(self.transitions))]

    @property
    def size(self) -> dict[str, int]:
        return {"control_states": len(self.transitions), "registers": max(self.widths)}

    @property
    def complete(self) -> bool:
        return UNKNOWN not in self.readings

    def step(self, state: Configuration, action: str, /) -> Configuration:
        target, copy = self._steps[state.control][action]
        return Configuration(target, copy(state.values))

    def output(self, state: Configuration, /) -> Output:
        return self._outputs[state.control](state.values)

    def canonical_form(self) -> "RegisterMachine":
        """Registers go by their shortest tests, and those that no test reads are dropped."""
        kept: list[list[int]] = [[] for _ in self.shown]
        for control, register in self.register_tests:
            kept[control].append(register)

        def renamed(control: int, sources: Iterable[Source]) -> tuple[Source, ...]:
            return tuple(kept[control].index(s) if isinstance(s, int) else s for s in sources)

        def placed(state: Configuration) -> Configuration:
            return state._replace(values=tuple(state.values[r] for r in kept[state.control]))

        rows = tuple(
            tuple(Transition(to, renamed(n, (sources[r] for r in kept[to]))) for to, sources in row)
            for n, row in enumerate(self.transitions)
        )
        shown, start = tuple(starmap(renamed, enumerate(self.shown))), self.start
        return self.at(
            placed(self.state), transitions=rows, shown=shown, start=start and placed(start)
        )

    def ways(self, state: Configuration) -> Iterator[tuple[int, list[str]]]:
        return routes(state.control, self._exits)

    @property
    def readings(self) -> set[Hashable]:
        rows = [*self.shown, *(sources for row in self.transitions for _, sources in row)]
        constants = {each.value for row in rows for each in row if isinstance(each, Constant)}
        return constants.union(*(values for _, values in self._origins))

    @cached_property
    def register_tests(self) -> dict[Register, Test]:
        """The shortest test that reads each register, if any does."""
        sensors: dict[Register, str] = {}
        for control, row in enumerate(self.shown):
            for sensor, source in zip(self.sensors, row, strict=True):
                if isinstance(source, int):
                    sensors.setdefault((control, source), sensor)
        search = Search(sensors, self._feeders)
        paths = {register: search.path(number) for number, register in enumerate(search)}
        return {each: Test(word[::-1], sensors[end]) for each, (end, word) in paths.items()}

    @cached_property
    def tests(self) -> tuple[Test, ...]:
        bare = (Test((), sensor) for sensor in self.sensors)
        return tuple(dict.fromkeys([*bare, *self.register_tests.values()]))

    def placings(
        self, answer: Callable[[Test], Hashable], silent: bool = False
    ) -> list[Configuration]:
        answers = {test: answer(test) for test in self.tests}
        held = {register: answers[test] for register, test in self.register_tests.items()}
        return [
            Configuration(control, tuple(held.get((control, r)) for r in range(width)))
            for control, width in enumerate(self.widths)
        ]

    @cached_property
    def entries(self) -> list[list[tuple[int, str, tuple[Source, ...]]]]:
        """For each control state, the transitions into it: from where, by what, copying what."""
        entries: list[list[tuple[int, str, tuple[Source, ...]]]] = [[] for _ in self.transitions]
        for control, row in enumerate(self.transitions):
            for action, (target, sources) in zip(self.actions, row, strict=True):
                entries[target].append((control, action, sources))
        return entries

    @property
    def _origins(self) -> list[Configuration]:
        return [self.state, self.start] if self.start else [self.state]

    def _exits(self, control: int) -> Iterator[tuple[str, int]]:
        return ((action, target) for action, (target, _) in self._steps[control].items())

    def _feeders(self, register: Register) -> Iterator[tuple[str, Register]]:
        for control, action, sources in self.entries[register[0]]:
            if isinstance(source := sources[register[1]], int):
                yield action, (control, source)

    @cached_property
    def _steps(self) -> list[dict[str, tuple[int, Callable[[Values], Values]]]]:
        rows = (zip(self.actions, row, strict=True) for row in self.transitions)
        return [{action: (to, _copier(sources)) for action, (to, sources) in row} for row in rows]

    @cached_property
    def _outputs(self) -> list[Callable[[Values], Values]]:
        return [*map(_copier, self.shown)]


def _copier(sources: Sequence[Source]) -> Callable[[Values], Values]:
    """The constants go behind the registers. Two spare picks make `itemgetter` give a tuple."""
    tail = (None, *(None if isinstance(each, int) else each.value for each in reversed(sources)))
    pick = itemgetter(*(s if isinstance(s, int) else ~i for i, s in enumerate(sources)), -1, -1)
    return lambda values: pick(values + tail)[:-2]
