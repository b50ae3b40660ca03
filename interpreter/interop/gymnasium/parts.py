"""Records and lists have no space of their own, so a sensor that holds one is observed in parts."""

from collections.abc import Callable, Mapping
from functools import partial

from ...check import forms, types
from ...check.forms import op
from ...check.ir import Const, Expr, Var
from ...check.types import List, Optional, Range, Struct, Table, Type
from ...core.errors import InputError

_Parts = dict[str, Callable[[Expr], Expr]]  # by the end of its name, how to get each from the whole


def in_parts(sensors: Mapping[str, Expr]) -> dict[str, Expr]:
    """A record gives `NAME.FIELD`. A list is filled up with none, or else has a `NAME.length`."""
    parts = {}
    for name, value in sensors.items():
        for ending, part in _parts(value.type, name).items():
            if ending and (name + ending in sensors or name + ending in parts):
                raise InputError(f"two parts of the observation would be named `{name}{ending}`")
            parts[name + ending] = part(value)
    return parts


def _parts(type: Type, sensor: str) -> _Parts:
    match type:
        case Struct(names=names):
            keys = {f".{name}": forms.integer(i) for i, name in enumerate(names)}
            steps: _Parts = {name: partial(forms.get, key=key) for name, key in keys.items()}
        case List(item, None):
            raise InputError(
                f"the sensor `{sensor}` holds a list of any length, which has no Gymnasium space; "
                f"give its greatest length in a type, such as `list[{item}, 10]`"
            )
        case List(item, int(most)) if types.values(item) is not None:
            steps = {"": partial(_padded, Optional(item), most)}
        case List(item, int(most)):
            length = Range(0, most)
            steps = {".length": lambda it: op(length, "len", it), "": partial(_padded, item, most)}
        case Optional(Struct() | List() as plain):
            blank = Const(plain, _blank(plain))
            steps = {
                ".present": forms.present,
                "": lambda it: forms.if_present(it, lambda held: held, blank),
            }
        case Table(item) if _has_parts(item):
            return {end: partial(_of_entries, part) for end, part in _parts(item, sensor).items()}
        case _:
            return {"": lambda it: it}
    return {
        first + rest: partial(_chained, step, part)
        for first, step in steps.items()
        for rest, part in _parts(step(Var(type, "")).type, sensor).items()
    }


def _chained(first: Callable[[Expr], Expr], second: Callable[[Expr], Expr], value: Expr) -> Expr:
    return second(first(value))


def _has_parts(type: Type) -> bool:
    item = types.inner(type)
    return isinstance(type, Struct | List) or (item is not None and _has_parts(item))


def _of_entries(part: Callable[[Expr], Expr], table: Expr) -> Expr:
    assert isinstance(table.type, Table)
    entries = forms.each(forms.entries(table), part)
    return forms.table(Table(entries.item.type, table.type.index), entries)


def _padded(item: Type, most: int, items: Expr) -> Expr:
    listed = List(item)
    filler = Const(listed, (_blank(item),) * most)
    joined = op(listed, "join", forms.each(items, lambda it: forms.cast(it, item)), filler)
    kept = op(listed, "slice", joined, forms.integer(0), forms.integer(most))
    return forms.table(Table(item, Range(0, most - 1)), kept)


def _blank(type: Type) -> object:
    """The type's first value."""
    match type:
        case Optional():
            return None
        case List():
            return ()
        case Struct():
            return tuple(map(_blank, type.fields))
        case Table(item) if not types.is_mask(type):
            return (_blank(item),) * types.size(type)
    return (types.values(type) or [0])[0]
