"""What a world's sensors show, in the forms that operators take."""

from collections.abc import Callable, Hashable
from typing import Any

from ..check import types, values
from ..core.dynamics import Dynamics, State
from ..core.errors import InputError
from .world import World

Readings = dict[str, Hashable]

_FILLED = values.MASK_GLYPHS[1]


def readings_of(system: Dynamics, state: State) -> Readings:
    return {sensor: system.read(state, sensor) for sensor in system.sensors}


def percept_of(world: World) -> Callable[[Readings], dict[str, Any]]:
    """A cell becomes a mask of that cell, a member a grid of one cell, a table one of one row."""
    if not world.sensors:
        raise InputError(f"{world.name} has no sensors, so it shows nothing to learn from")
    forms = {name: _form(name, value.type) for name, value in world.ir.sensors.items()}
    return lambda readings: {name: form(readings[name]) for name, form in forms.items()}


def _form(name: str, type: types.Type) -> Callable[[Any], Any]:
    plain = types.plain(type)
    if isinstance(plain, types.Cell):
        rows, cols = range(plain.rows), range(plain.cols)
        return lambda cell: tuple(tuple((row, col) == cell for col in cols) for row in rows)
    if isinstance(plain, types.Enum) or plain == types.SYMBOL:
        return lambda member: member or "none"
    if types.is_mask(type):
        return lambda lines: tuple(tuple(glyph == _FILLED for glyph in line) for line in lines)
    if isinstance(type, types.Table) and _is_simple(type.item):
        return (lambda board: board) if types.is_board(type) else (lambda items: (items,))
    if _is_simple(type):
        return lambda value: value
    raise InputError(
        f"operators cannot take the sensor `{name}`, of type {type}; "
        "show it as a bool, a whole number, a member, a cell or a table of the first three"
    )


def _is_simple(type: types.Type) -> bool:
    simple = type in (types.BOOL, types.SYMBOL) or isinstance(type, types.Enum)
    return simple or types.is_integer(type)
