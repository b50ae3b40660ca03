"""Values as people read them, and as JSON."""

import math
import os.path
from collections.abc import Callable, Iterable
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


def identity(value: object) -> str:
    """The same for two plain values only if they are the same: 1 is not true."""
    return repr(value)


def shortened(text: str, widest: int) -> str:
    """Its two ends, since paths and names often differ only at the last."""
    head = (widest - 3) // 2
    return text if len(text) <= widest else f"{text[:head]}...{text[head + 3 - widest :]}"


def told_apart(
    values: Iterable[Any], widest: int, spell: Callable[[Any], str] = written
) -> dict[str, str]:
    """A text for each value, by its identity: short if it can be, but never that of another."""
    texts = {identity(value): spell(value) for value in values}
    if len({" ".join(text.split()) for text in texts.values()}) < len(texts):
        texts = {each: each.replace(" ", "\u00a0") for each in texts}  # a page would merge spaces
    shared = len(os.path.commonprefix(list(texts.values())))  # noqa: RUF071 (not only paths)
    ways: list[Callable[[str], str]] = [
        lambda text: shortened(text, widest),
        lambda text: shortened("..." + text[max(0, shared - 4) :], widest),
    ]
    for shorten in ways:
        short = {each: shorten(text) for each, text in texts.items()}
        if len(set(short.values())) == len(texts):
            return short
    return texts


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
