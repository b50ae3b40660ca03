"""The sensors of a model that has no declared world, typed by the readings that it holds."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

from ..check import ir, types, values
from ..check.scope import Members, Scope, Variable
from ..check.types import BOOL, FLOAT, INT, TEXT, List, Optional, Type
from ..core.errors import InputError
from ..core.graphs import Search
from ..core.readings import distinct
from ..diagnostics.diagnostic import error, suggest
from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import unfolded
from ..engines.automata.protocol import UNKNOWN, Machine
from ..syntax import tree
from .expressions import rewritten

_CONSTANTS = ("true", "false", "none")


class Undeclared:
    """A scope with a variable for each sensor. A reading that is a word is a name there too."""

    def __init__(self, machine: Machine, outer: Scope) -> None:
        self.scope, self.columns = outer.inner(), columns(machine)
        self.sensors = {ir.Var(_type_of(shown), name): name for name, shown in self.columns.items()}
        for word in (each for shown in self.columns.values() for each in shown):
            if isinstance(word, str) and isinstance(outer.find(word), Members | None):
                self.scope.names[word] = ir.Const(TEXT, word)
        for var, name in self.sensors.items():
            for spelling in {f"sensor {name}", name}.difference(_CONSTANTS):
                self.scope.names[spelling] = Variable(var, "a sensor")

    def respelt(self, node: tree.Expr) -> tree.Expr:
        """`lit(2)` and `sensor("any name")` are sensors, and a cell is a list of two numbers.

        `"ACK" in output` asks whether `output` is among its readings that hold that text.
        """
        return rewritten(node, self._part)

    def _part(self, node: object) -> tree.Expr | None:
        match node:
            case tree.TupleOf():
                return self.respelt(tree.ListOf(node.span, node.items))
            case tree.Call(
                callee=tree.Name(text="sensor"),
                arguments=(tree.Argument(value=tree.Literal(value=str(name))),),
            ):
                if name not in self.columns:
                    hint = suggest(name, self.columns)
                    raise error(f"there is no sensor `{name}`", node.span, hint)
                return tree.Name(node.span, f"sensor {name}")
            case tree.Comparison(
                operands=(tree.Literal(value=str(part)) as text, within),
                operators=("in" | "not in",),
            ) if shown := self._texts(sensor := self.respelt(within)):
                holders = [each for each in shown if part in each] or [part]  # to be called a slip
                listed = tuple(text._replace(value=each) for each in holders)
                return node._replace(operands=(sensor, tree.ListOf(text.span, listed)))
            case tree.Comparison(
                operands=(read, wanted), operators=("==" | "!=" | "in" | "not in",)
            ) if self._texts(sensor := self.respelt(read)):
                return node._replace(operands=(sensor, self.respelt(_as_text(wanted))))
            case tree.Call():
                typed = "".join(node.span.text.split())
                for name in (name for name in self.columns if name.replace(" ", "") == typed):
                    return tree.Name(node.span, f"sensor {name}")
        return None

    def _texts(self, node: tree.Expr) -> list[str]:
        """What it can show, if it is a sensor of text."""
        for var, name in self.sensors.items():
            named = isinstance(node, tree.Name) and node.text in (name, f"sensor {name}")
            if named and types.plain(var.type) == TEXT:
                return sorted(str(each) for each in self.columns[name] if each is not None)
        return []


def _as_text(node: tree.Expr) -> tree.Expr:
    """A sensor of text, or of several kinds, holds 250 as "250" and true as "True"."""
    match node:
        case tree.ListOf():
            return node._replace(items=tuple(map(_as_text, node.items)))
        case tree.Literal(value=int() | float()):
            return node._replace(value=str(node.value))
        case tree.Name(text="true" | "false"):
            return tree.Literal(node.span, node.text.title())
    return node


def columns(machine: Machine) -> dict[str, list[Hashable]]:
    """What each sensor can show; for a kind with too many states to list, what any can."""
    found: Sequence[Iterable[Hashable]]
    try:
        found = _of_graph(machine) if isinstance(machine, UpdateGraph) else _of_states(machine)
    except InputError:
        found = [machine.readings] * len(machine.sensors)
    known = (distinct(each for each in shown if each is not UNKNOWN) for shown in found)
    return dict(zip(machine.sensors, known, strict=True))


def _of_graph(graph: UpdateGraph) -> list[list[Hashable]]:
    states = [state for state in (graph.state, graph.start) if state]
    sources = (Search([t], lambda u: enumerate(graph.edges[u])) for t in graph.sensor_classes)
    return [[state[test] for test in tests for state in states] for tests in sources]


def _of_states(machine: Machine) -> list[tuple[Hashable, ...]]:
    listed = unfolded(machine)
    arrivals = [listed.state, listed.start, *(each for row in listed.transitions for each in row)]
    outputs = [each.output for each in arrivals if each]
    return list(zip(*outputs, strict=True))


def _type_of(shown: Collection[Any]) -> Type:
    """Readings of several kinds are all taken as text, as in a DOT file."""
    present = [each for each in shown if each is not None]
    type: Type
    if not present:
        return Optional(TEXT)
    if all(isinstance(each, tuple) for each in present):
        type = List(_type_of([item for each in present for item in each]))
    elif all(isinstance(each, bool) for each in present):
        type = BOOL
    elif all(isinstance(each, int | float) for each in present):
        type = INT if all(isinstance(each, int) for each in present) else FLOAT
    else:
        return Optional(TEXT)
    return Optional(type) if len(present) < len(shown) else type


def held(type: Type, reading: Hashable) -> Any:
    """As compiled code holds it. Raises ValueError if the model never showed one of its kind."""
    plain = types.plain(type)
    if reading is None:
        return values.encode(type, reading)
    if plain in (BOOL, INT) and reading in (0, 1):  # kinds that a large model's readings may mix
        return bool(reading) if plain == BOOL else int(reading == 1)
    if isinstance(plain, List) and isinstance(reading, tuple):
        return tuple(held(plain.item, item) for item in reading)
    if plain == TEXT:
        return str(reading)
    return values.encode(plain, int(reading) if isinstance(reading, bool) else reading)
