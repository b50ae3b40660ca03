"""The records that examples hold in lists, such as the cars of a train."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .records import Records

Kind = type[bool | int | float] | tuple[str, ...]  # of a field; or the names of its members


class Declared(NamedTuple):
    """A record type that a library's operators take."""

    name: str
    fields: tuple[tuple[str, Kind], ...]


@dataclass(slots=True, eq=False)
class Objects(Records):
    """Records that know their fields' names, and the type that they were read as, if any."""

    names: tuple[str, ...]
    declared: str = ""

    def __len__(self) -> int:
        return len(self.fields[0]) if self.fields else 0

    def each(self, change: Callable[..., Any], *others: Records) -> "Objects":
        return Objects(Records.each(self, change, *others).fields, self.names, self.declared)

    def field(self, name: str) -> NDArray[Any]:
        if name in self.names:
            return np.asarray(self.fields[self.names.index(name)])
        if len(self):
            raise InputError(f"the records have no {name}; they have {', '.join(self.names)}")
        return np.zeros(0, np.int64)

    def read_as(self, declared: Declared) -> "Objects":
        fields = (_held(name, self.field(name), kind) for name, kind in declared.fields)
        return Objects(tuple(fields), tuple(dict(declared.fields)), declared.name)


def _held(name: str, values: NDArray[Any], kind: Kind) -> NDArray[Any]:
    """A member is held as its position."""
    if isinstance(kind, tuple):
        for stranger in sorted(set(values.tolist()) - set(kind), key=str):
            raise InputError(f"{name} is {stranger!r} in some record, not one of {', '.join(kind)}")
        return np.array(list(map(kind.index, values.tolist())), np.int64)
    if values.dtype.kind == "U" or not np.array_equal(values.astype(kind), values, equal_nan=True):
        raise InputError(f"{name} is declared as {kind.__name__}, but not every record has one")
    return values.astype(kind)
