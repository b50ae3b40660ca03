"""A column of records."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True, eq=False)
class Records:
    """A column for each field, in the order of their declaration. Each has every row."""

    fields: tuple[Any, ...]

    def __len__(self) -> int:
        return len(self.fields[0])

    def each(self, change: Callable[..., Any], *others: "Records") -> "Records":
        """Field by field, with the same field of the others."""
        return Records(tuple(map(change, self.fields, *(other.fields for other in others))))
