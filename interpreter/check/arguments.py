"""A world's arguments: those given, those left to a default, and those not known yet."""

from collections.abc import Callable, Collection, Mapping

from ..diagnostics.diagnostic import error
from ..syntax import tree
from . import expressions, functions, lineage, maps, typenames, types
from .convert import fitted
from .ir import Const
from .scope import Scope, ValueMistakeError, WorldTemplate
from .types import Type

Given = Mapping[str, Const | None]  # None is an argument that is known only when the run is

_GUESSED_NUMBER = 4
_GUESSED_MAP = ("....",) * 4
_GUESSES: dict[Type, object] = {
    types.INT: _GUESSED_NUMBER,
    types.FLOAT: 1.0,
    types.TEXT: ".",
    types.SYMBOL: ord("."),
}


def read(
    template: WorldTemplate, names: Collection[str], reader: Callable[[str, Type], Const | None]
) -> Given:
    """Asks for each named argument under its type, which may depend on those before it."""
    scope, given = template.scope.inner("world"), dict[str, Const | None]()
    for parameter, home in lineage.parameters(template):
        name = parameter.name.text
        scope = scope if scope.parent is home else scope.moved(home)
        if name in names:
            given[name] = reader(name, _taken(parameter, scope))
        if len(given) == len(names):
            break
        try:
            scope.declare(parameter.name, value_of(parameter, given, scope))
        except ValueMistakeError:
            if not scope.guessing:
                raise
            scope.declare(parameter.name, value_of(parameter, {name: None}, scope))
    return given


def _taken(parameter: tree.Parameter, scope: Scope) -> Type:
    """A range is checked by the world itself, and a default map leaves the size open."""
    type = functions.parameter_type(parameter, scope)
    if parameter.type is None and types.is_drawable(type):
        return types.MAP
    return types.INT if types.is_integer(type) else type


def value_of(parameter: tree.Parameter, given: Given, scope: Scope) -> Const:
    """Where it has to guess, it marks the scope."""
    value = given.get(parameter.name.text)
    if value is not None:
        if parameter.type is None:
            return value
        type = typenames.resolve(parameter.type, scope)
        return scope.constant(fitted(type, value, parameter.span, scope), parameter.span)
    if parameter.default is not None and parameter.name.text not in given:
        default = expressions.declared(parameter.default, parameter.type, scope)
        return scope.constant(default, parameter.default.span)
    scope.guessing = True
    return _guess(functions.parameter_type(parameter, scope), parameter)


def _guess(type: Type, parameter: tree.Parameter) -> Const:
    match type:
        case _ if type == types.MAP:
            return maps.map_of(_GUESSED_MAP)
        case types.Optional():
            return Const(type, None)
        case types.List(item, most):
            return Const(type, ((_guess(item, parameter).value,) * _GUESSED_NUMBER)[:most])
        case types.Struct():
            return Const(type, tuple(_guess(each, parameter).value for each in type.fields))
        case types.Table(item) if types.size(type):
            entries = (_guess(item, parameter).value,) * types.size(type)
            return Const(type, 0 if types.is_mask(type) else entries)
    every = types.values(type)
    if every is None and type not in _GUESSES:
        raise error(f"a world cannot take a parameter of type {type}", parameter.span)
    return Const(type, every[-1] if every else _GUESSES[type])
