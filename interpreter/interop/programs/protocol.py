"""The lines that pass between the learner and a program. docs/black-boxes.md describes them."""

from collections.abc import Hashable
from typing import Annotated, Any, TypeVar

import msgspec

from ...core.errors import InputError
from ...core.readings import frozen
from ...core.stamped import decode, encode, require_distinct

VERSION = 1

T = TypeVar("T")
_Names = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


class ProtocolError(Exception):
    """What the program did wrong, worded to follow "it"."""


class _Version(msgspec.Struct):
    protocol: int


class Greeting(_Version):
    actions: _Names
    sensors: _Names
    reset: bool = False


class Reply(msgspec.Struct):
    id: int | None = None
    value: Any = msgspec.UNSET
    error: str | None = None


def request(number: int, verb: str, argument: str | bool) -> bytes:
    return encode({"id": number, verb: argument}) + b"\n"


def read_greeting(line: bytes) -> Greeting:
    version = _parse(line, _Version, "greeting").protocol
    if version != VERSION:
        raise ProtocolError(f"speaks protocol {version}, and this worldsdsl only {VERSION}")
    greeting = _parse(line, Greeting, "greeting")
    try:
        require_distinct("action", greeting.actions)
        require_distinct("sensor", greeting.sensors)
    except InputError as error:
        raise ProtocolError(f"wrote a greeting in which {error}") from None
    return greeting


def read_reply(line: bytes, number: int) -> Reply:
    """The id keeps a stray line from being taken for the answer to a later request."""
    reply = _parse(line, Reply, "reply")
    if reply.error is not None:
        raise ProtocolError(f"reported the error {reply.error!r:.500}")
    if reply.id != number:
        raise ProtocolError(f'wrote {_shown(line)}, but the reply must have "id": {number}')
    return reply


def read_value(reply: Reply) -> Hashable:
    if reply.value is msgspec.UNSET:
        raise ProtocolError('wrote a reply with no "value"')
    try:
        return frozen(reply.value)
    except ValueError as error:
        raise ProtocolError(f"wrote a value that cannot be used: {error}") from None


def _parse(line: bytes, shape: type[T], kind: str) -> T:
    try:
        return decode(line, shape)
    except InputError as error:
        raise ProtocolError(
            f"wrote {_shown(line)}, which is not a {kind} ({error}); "
            "anything else that it prints must go to standard error"
        ) from None


def _shown(line: bytes) -> str:
    return repr(line[:120].decode(errors="replace").strip()) + "..." * (len(line) > 120)
