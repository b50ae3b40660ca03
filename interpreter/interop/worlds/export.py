"""A model as the text of a world that does just what the model foresees."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import singledispatch

from ...core.errors import InputError
from ...core.graphs import Search, reverse
from ...core.stops import answered, why_unanswered
from ...engines.automata.compare import Standing, placed
from ...engines.automata.graph import UpdateGraph
from ...engines.automata.machine import Arrival, StateMachine, unfolded
from ...engines.automata.protocol import UNKNOWN, Machine
from ...engines.automata.register_machine import RegisterMachine
from ...engines.automata.stochastic import Stochastic, by_rank, tabulated
from . import spelling
from .registers import register_members
from .spelling import Names, Readings, bracketed, comment, declared, indented

HEADING = "# Written from a model."

_MOST_CASES = 60  # states; past that, an action looks its move up in tables
_MOST_QUOTED = 200  # names of states; the checker looks each use of one up among all the others
_MOST_RANKS = 6  # outcomes of one move; with more, such tables would be mostly gaps


def to_world(model: Standing, name: str = "Learned") -> str:
    """It starts at the model's start, or else where the model stands."""
    machine = placed(model)
    if not machine.complete:
        raise InputError(
            "the model does not know the result of every move, so it makes no world; finish it "
            "with `start_from`, or save it as DOT and load that with `missing_output`"
        )
    origin = "where a reset leads" if machine.start else "where the model stood"
    lines = [f"{HEADING} It starts {origin}."]
    if not answered(model):
        lines.append(comment(f"The model is unfinished: {why_unanswered(model)}."))
    members = own_members(machine, getattr(model, "names", ()))
    return "\n".join([*lines, "", f"world {name}:", *indented(members), ""])


@singledispatch
def own_members(machine: Machine, given: Sequence[str]) -> Iterable[str]:
    """The lines of the world that says a kind of model best. A file has `given` state names."""
    return _Table(unfolded(machine), given).members()


own_members.register(RegisterMachine, register_members)


class _Table:
    """A Mealy machine, with a variable for its state and one for each sensor."""

    def __init__(self, machine: StateMachine, given: Sequence[str]) -> None:
        self._machine, self._first = machine, machine.start or machine.state
        self._rows = [[arrival for arrival in row if arrival] for row in machine.transitions]
        names = self._names = Names(machine.sensors)
        reached = (node for node, _ in machine.ways(self._first))
        self._states = _state_names(dict.fromkeys([*reached, *range(machine.states)]), given, names)
        self._type, self._at, self._go, self._to = map(names.new, ("State", "at", "go", "to"))
        self._held = [names.new("last", sensor) for sensor in machine.sensors]
        outputs = [self._first.output, *(each.output for row in self._rows for each in row)]
        if any(UNKNOWN in output for output in outputs):
            raise InputError("the model does not know every reading, so it makes no world")
        self._readings = [
            Readings(column, names, sensor * (len(machine.sensors) > 1))
            for sensor, column in zip(machine.sensors, zip(*outputs, strict=True), strict=True)
        ]
        self._variables = [self._at, *self._held]
        self._types = [self._type, *(readings.type for readings in self._readings)]

    def members(self) -> Iterator[str]:
        yield from spelling.enumeration(self._type, list(self._states.values()))
        yield from (line for readings in self._readings for line in readings.lines)
        variables, types = self._variables, self._types
        for name, type, value in zip(variables, types, self._spelt(self._first), strict=True):
            yield f"state {name}: {type} = {value}"
        for sensor, name in zip(self._machine.sensors, self._held, strict=True):
            yield f"sensor {declared(sensor)} = {name}"
        passed = [self._to, *(self._names.new("new", sensor) for sensor in self._machine.sensors)]
        yield ""
        yield from bracketed(f"def {self._go}(", list(map("{}: {}".format, passed, types)), "):")
        yield from indented(map("{} = {}".format, variables, passed))
        for action in dict.fromkeys(self._machine.actions):
            yield from ("", *self._action(action))

    def _action(self, action: str) -> Iterator[str]:
        number = self._machine.actions.index(action)
        moves = {node: self._rows[node][number] for node in self._states}
        if len(moves) <= _MOST_CASES:
            body = list(self._cases(moves))
        else:
            tables, body = self._looked_up(f"by {action}", moves.values())
            yield from tables
        yield from (f"action {declared(action)}:", *indented(body))

    def _spelt(self, arrival: Arrival) -> list[str]:
        shown = (each[value] for each, value in zip(self._readings, arrival.output, strict=True))
        return [self._states[arrival.node], *shown]

    def _cases(self, moves: Mapping[int, Arrival]) -> Iterator[str]:
        """States that move alike share a line, and the commonest move comes last."""
        entered = {arrival for node, arrival in moves.items() if arrival.node != node}
        cases = defaultdict(list)
        for node, arrival in moves.items():
            target, *shown = self._spelt(arrival)
            call = ", ".join([target if arrival in entered else self._at, *shown])
            cases[f"{self._go}({call})"].append(self._states[node])
        usual = max(cases, key=lambda call: len(cases[call]))
        del cases[usual]
        for number, (call, states) in enumerate(cases.items()):
            test = f"{'elif' if number else 'if'} {self._at}"
            if len(states) == 1:
                yield f"{test} == {states[0]}: {call}"
            else:
                yield from bracketed(f"{test} in [", states, f"]: {call}")
        yield f"else: {usual}" if cases else usual

    def _looked_up(self, about: str, moves: Iterable[Arrival]) -> tuple[list[str], list[str]]:
        """A table for each variable, with an entry for each state; and the call that uses them."""
        names, lines = [self._names.new(name, about) for name in self._variables], list[str]()
        columns = zip(*map(self._spelt, moves), strict=True)
        for name, type, column in zip(names, self._types, columns, strict=True):
            lines += self._table(name, type, column)
        return lines, [*bracketed(f"{self._go}(", [f"{each}[{self._at}]" for each in names], ")")]

    def _table(self, name: str, type: str, entries: Sequence[str]) -> Iterator[str]:
        return bracketed(f"const {name}: {type}[{self._type}] = [", entries, "]")


@own_members.register
def _chance_members(machine: Stochastic, given: Sequence[str]) -> Iterable[str]:
    return _ChanceTable(machine, given).members()


class _ChanceTable(_Table):
    """Where a move has several outcomes, it chooses one by their chances."""

    def __init__(self, machine: Stochastic, given: Sequence[str]) -> None:
        self._chances = tabulated(machine)
        super().__init__(by_rank(self._chances)[0], given)
        self._was, self._luck = map(self._names.new, ("was", "luck"))

    def _action(self, action: str) -> Iterator[str]:
        number = self._chances.actions.index(action)
        moves = [self._chances.transitions[node][number] for node in self._states]
        if len(moves) > _MOST_CASES and max(map(len, moves)) <= _MOST_RANKS:
            tables, body = self._by_rank(action, moves)
        else:
            tables, body = [], self._by_state(moves)
        yield from (*tables, f"action {declared(action)}:", *indented(body))

    def _by_state(self, moves: Sequence[Mapping[Arrival, float]]) -> list[str]:
        cases, body = defaultdict(list), [f"let {self._was} = {self._at}"]
        for state, chances in zip(self._states.values(), moves, strict=True):
            calls = [[f"{self._go}({', '.join(self._spelt(arrival))})"] for arrival in chances]
            cases[(*self._choice([*map(_number, chances.values())], calls),)].append(state)
        for lines, states in cases.items():
            body += [*bracketed(f"if {self._was} in [", states, "]:"), *indented(lines)]
        return body

    def _by_rank(
        self, action: str, moves: Sequence[Mapping[Arrival, float]]
    ) -> tuple[list[str], list[str]]:
        """Tables for each state's first outcome, its second, and so on; chance 0 fills the gaps."""
        width, tables, weights, calls = max(map(len, moves)), [], [], []
        filled = ([*each.items(), *[(next(iter(each)), 0.0)] * width][:width] for each in moves)
        for rank, outcomes in enumerate(zip(*filled, strict=True), 1):
            (arrivals, chances), about = zip(*outcomes, strict=True), f"{rank} by {action}"
            lines, call = self._looked_up(about, arrivals)
            name = self._names.new("chance", about)
            tables += [*lines, *self._table(name, "float", [*map(_number, chances)])]
            weights.append(f"{name}[{self._at}]")
            calls.append(call)
        return tables, list(self._choice(weights, calls))

    def _choice(self, weights: list[str], calls: list[list[str]]) -> Iterator[str]:
        if len(calls) == 1:
            yield from calls[0]
            return
        luck = self._luck
        yield from bracketed(f"choose {luck} in 0..{len(calls) - 1} by [", weights, f"][{luck}]")
        for number, (first, *rest) in enumerate(calls):
            yield from (f"if {luck} == {number}: {first}", *rest)


def _number(chance: float) -> str:
    return re.sub(r"(?<=\d)0+$", "", f"{chance:.12f}")


def _state_names(nodes: Collection[int], given: Sequence[str], names: Names) -> dict[int, str]:
    """A file's own names, or else numbers from the start."""
    if len(nodes) == 1:  # one bare name would stand for another type
        return dict.fromkeys(nodes, spelling.text("s0"))
    bare = {name for name in given if re.fullmatch("[a-z][0-9]+", name)} - names.taken
    if not given or not all(map(spelling.is_plain, given)) or len(given) - len(bare) > _MOST_QUOTED:
        return {node: names.new(f"s{number}") for number, node in enumerate(nodes)}
    nodes = sorted(nodes, key=lambda node: (len(given[node]), given[node]))
    return {n: given[n] if given[n] in bare else spelling.text(given[n]) for n in nodes}


@own_members.register
def _graph_members(graph: UpdateGraph, given: Sequence[str]) -> Iterator[str]:
    """A table for each part of the graph, with an entry for each class of tests."""
    first, names = graph.start or graph.state, Names(graph.sensors)
    if UNKNOWN in first:
        raise InputError("the model does not know every reading, so it makes no world")
    places: dict[int, tuple[str, int]] = {}
    for sensor, part in _parts(graph):
        table, readings = (
            names.new("tests", sensor),
            Readings((first[t] for t in part), names, sensor),
        )
        places.update({test: (table, entry) for entry, test in enumerate(part)})
        legend = "; ".join(f"{n}: {graph.tests[t]}" for n, t in enumerate(part))
        legend = f"What each test would show. {legend}"
        yield from map(comment, textwrap.wrap(legend, 88, max_lines=8, placeholder=" ..."))
        yield from readings.lines
        opening = f"state {table}: {readings.type}[0..{len(part) - 1}] = ["
        yield from (*bracketed(opening, [readings[first[test]] for test in part], "]"), "")
    for sensor, test in zip(graph.sensors, graph.sensor_classes, strict=True):
        yield "sensor {} = {}[{}]".format(declared(sensor), *places[test])
    for number, action in enumerate(graph.actions):
        sources = {t: u for t, row in enumerate(graph.edges) if (u := row[number]) not in (t, None)}
        body = list(_copies(sources, places)) or ["pass"]
        yield from ("", f"action {declared(action)}:", *indented(body))


def _parts(graph: UpdateGraph) -> Iterator[tuple[str, list[int]]]:
    """The sets of classes among which values pass, each with its first sensor."""
    rows = [[source for source in row if source is not None] for row in graph.edges]
    targets, seen = reverse(rows, len(rows)), set[int]()
    for sensor, test in zip(graph.sensors, graph.sensor_classes, strict=True):
        if test not in seen:
            part = sorted(Search([test], lambda t: enumerate(rows[t] + targets[t])))
            seen.update(part)
            yield sensor, part


def _copies(sources: dict[int, int], places: Mapping[int, tuple[str, int]]) -> Iterator[str]:
    """All the copies at once: no entry is overwritten before it is read, and cycles come last."""
    readers = Counter(sources.values())
    free = [test for test in sources if not readers[test]]
    for test in free:
        source = sources.pop(test)
        yield "{}[{}] = {}[{}]".format(*places[test], *places[source])
        readers[source] -= 1
        if not readers[source] and source in sources:
            free.append(source)
    while sources:
        cycle = [min(sources, key=places.__getitem__)]
        while (source := sources.pop(cycle[-1])) != cycle[0]:
            cycle.append(source)
        entries = [str(places[test][1]) for test in reversed(cycle)]
        yield from bracketed(f"permute {places[cycle[0]][0]} by (", entries, ")")
