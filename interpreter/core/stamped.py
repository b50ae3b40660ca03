"""JSON that names its format and version, read so that no damage gives a traceback."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

from .errors import InputError

T = TypeVar("T")


class Stamp(msgspec.Struct):
    """How each of our files begins."""

    format: str
    version: int


def encode(data: object) -> bytes:
    try:
        return msgspec.json.encode(data)
    except (TypeError, UnicodeError):
        raise InputError("cannot write a name that is not a string of valid text") from None


def decode(text: str | bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{error!s:.200}") from None
    except RecursionError:
        raise InputError("JSON is nested too deeply") from None


def decode_stamped(text: str | bytes, shape: type[T], kind: str, version: int) -> T:
    """`shape` must fit every version up to `version`.

    The stamp is read first, since a newer version may have quite another shape.
    """
    try:
        stamp = decode(text, Stamp)
    except InputError as error:
        raise InputError(f"not a worldsdsl {kind}, or a damaged one ({error})") from None
    if stamp.format != f"worldsdsl {kind}":
        raise InputError(f"not a worldsdsl {kind}: its format is {stamp.format!r:.80}")
    if not 1 <= stamp.version <= version:
        advice = "; upgrade worldsdsl to read this newer file" if stamp.version > version else ""
        raise InputError(f"the {kind} has format version {stamp.version}, not {version}{advice}")
    try:
        return decode(text, shape)
    except InputError as error:
        raise InputError(f"the {kind} is damaged: {error}") from None


def require_distinct(kind: str, names: Sequence[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise InputError(f"the {kind} {name!r} is named twice")
        seen.add(name)
