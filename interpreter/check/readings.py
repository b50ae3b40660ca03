"""Goals for a learned model, which knows what the sensors show and nothing of the state."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Span
from ..syntax import tree
from . import ir, typenames, types, values, worlds
from .scope import Closure, Scope, Variable

OUTPUT = "output"  # the one sensor of a machine from a DOT file
_TABLE = "all readings"  # no program can spell this name


class Reading(NamedTuple):
    """What fills a variable: one sensor, or a table of all that one declaration stands for."""

    sensors: tuple[str, ...]
    depth: int = 0

    def held(self, type: types.Type, shown: Sequence[Hashable]) -> Any:
        if not self.depth:
            return values.encode(type, shown[0])
        assert isinstance(type, types.Table)
        inner, share = self._replace(depth=self.depth - 1), len(shown) // types.size(type)
        parts = [inner.held(type.item, shown[i : i + share]) for i in range(0, len(shown), share)]
        if types.is_mask(type):
            return sum(part << cell for cell, part in enumerate(parts))
        return tuple(parts)


class Sensed:
    """A world's scope in which sensors are variables. With no world, it has only `output`."""

    def __init__(self, instance: worlds.Instance | None, outer: Scope) -> None:
        self.scope = worlds.read_in(instance, outer) if instance else outer.inner()
        self.readings: dict[ir.Var, Reading] = {}
        self._state = instance.world.state if instance else ()
        if not instance:  # a machine from a file
            self.scope.names[OUTPUT] = self._variable(types.optional(types.TEXT), OUTPUT, [OUTPUT])
            return
        self._sensors = instance.world.sensors
        self.scope.sensors = {
            name: self._sensor(entry) if isinstance(entry, Closure) else entry
            for name, entry in instance.scope.sensors.items()
        }
        for name, value in self._sensors.items():
            if isinstance(value, ir.Var):  # a state variable that a sensor shows whole
                self.readings[value] = Reading((name,))

    def hidden(self, test: ir.Expr) -> str | None:
        """A complaint, if the test reads state that no sensor shows."""
        unseen = ir.free_vars(test) - self.readings.keys()
        for var in (var for var in self._state if var in unseen):
            return f"a learned model knows only what the sensors show, and none shows `{var.name}`"
        return None

    def require_shown(self, test: ir.Expr, span: Span) -> None:
        if complaint := self.hidden(test):
            raise error(complaint, span, f"the sensors are: {', '.join(self.scope.sensors)}")

    def _variable(
        self, type: types.Type, name: str, sensors: list[str], depth: int = 0
    ) -> Variable:
        var = ir.Var(type, name)
        self.readings[var] = Reading(tuple(sensors), depth)
        return Variable(var, "a sensor")

    def _sensor(self, closure: Closure) -> Closure:
        """The same declaration, with a body that looks its reading up."""
        function, name = closure.function, closure.function.name.text
        sensors = [each for each in self._sensors if each.partition("(")[0] == name]
        if not sensors:  # its declaration has a mistake
            return closure
        type = self._sensors[sensors[0]].type
        for parameter in reversed(function.parameters):
            assert parameter.type is not None
            type = types.Table(type, typenames.resolve(parameter.type, closure.scope))
        look_up: tree.Expr = tree.Name(function.span, _TABLE)
        for parameter in function.parameters:
            look_up = tree.Index(function.span, look_up, (parameter.name,))
        scope = closure.scope.inner()
        scope.names[_TABLE] = self._variable(type, name, sensors, len(function.parameters))
        body = (tree.Command(function.span, "return", (look_up,)),)
        return Closure(function._replace(body=body), scope)
