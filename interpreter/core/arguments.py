"""Checking what a caller passes from Python, so that a slip is named where it was made."""

from numbers import Integral
from pathlib import Path

from .errors import InputError
from .files import FilePath

_OTHER_WRITERS = {".dot": "worldsdsl.save_dot", ".svg": "save_svg"}


def whole(name: str, value: object, least: int | None = None) -> int:
    """A numpy integer becomes a plain one, which `random` insists on for a seed."""
    if not isinstance(value, Integral):
        raise InputError(f"{name} is a whole number, not {value!r}")
    if least is not None and int(value) < least:
        raise InputError(f"{name} is at least {least}, not {value}")
    return int(value)


def require(value: object, kind: type, wanted: str) -> None:
    """`wanted` says what should have been given."""
    if not isinstance(value, kind):
        raise InputError(f"{wanted}, not {type(value).__name__}")


def require_fit_for_json(path: FilePath) -> None:
    if other := _OTHER_WRITERS.get(Path(path).suffix.lower()):
        raise InputError(f"save writes JSON; for {path}, use {other}")
