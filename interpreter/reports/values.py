"""Values as people read them, and as JSON."""

import math
from collections.abc import Iterable
from typing import Any


def is_board(value: object) -> bool:
    """Rows of text of one length: how maps and masks are sensed."""
    return (
        isinstance(value, tuple | list)
        and all(isinstance(row, str) for row in value)
        and len({len(row) for row in value}) == 1
    )


def written(value: object) -> str:
    """As in a program, on one line."""
    match value:
        case None | bool():
            return str(value).lower()
        case float():
            return f"{value:.6g}"
        case tuple() | list():
            return f"({', '.join(map(written, value))})"
    return str(value)


def plain(value: object) -> Any:
    """Lists, dicts, numbers and text alone, so that JSON gives it back unchanged."""
    match value:
        case None | bool():
            return value
        case int():
            return int(value)
        case float() if math.isfinite(value):
            return float(value)
        case tuple() | list():
            return [plain(item) for item in value]
        case dict():
            return {str(name): plain(item) for name, item in value.items()}
    return str(value)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def percent(share: float) -> str:
    """Rounded down, so that only a perfect score reads 100%."""
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


def listed(items: Iterable[object], most: int = 20, separator: str = ", ") -> str:
    texts = list(map(str, items))
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(texts[:most]) + rest
