"""Logs as JSON or Python gives them: sessions of steps, or steps that name their session."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

from ...core.errors import InputError
from ...core.examples import as_list
from ...core.readings import frozen
from ...engines.automata.merging.logs import Log
from .fields import Columns
from .sessions import Sessions


def log_of(items: Any, columns: Columns) -> Log:
    listed = as_list(items, "sessions")
    return log_of_items(
        enumerate(listed, 1), "step" if listed and is_step(listed[0]) else "session", columns
    )


def log_of_items(items: Iterable[tuple[int, Any]], unit: str, columns: Columns) -> Log:
    """Each is a session or a step, with its number. `unit` is the word for that."""
    reader = _Reader(columns)
    for number, item in items:
        try:
            reader.add(item, number)
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None

    def where(session: Hashable, line: int) -> str:
        return f"step {line} of {unit} {session}" if type(session) is int else f"{unit} {line}"

    return reader.found.log(where)


def is_step(item: Any) -> bool:
    pair = isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[0], str | int)
    return pair or isinstance(item, dict)


class _Reader:
    """A session that is one item is known by that item's number, and others by text or None."""

    def __init__(self, columns: Columns) -> None:
        self.found, self._fields_of = Sessions(), cache(columns.fields_of)
        self._lacking = columns.lacking
        self._named: set[bool] = set()

    def add(self, item: Any, number: int) -> None:
        if is_step(item):
            self._add_step(None, item, number)
        elif isinstance(item, str | bytes) or not isinstance(item, Iterable):
            raise InputError(f"a session is a list of (input, output) pairs, not {item!r:.80}")
        else:
            for count, step in enumerate(item, 1):
                self._add_step(number, step, count)

    def _add_step(self, session: Hashable, step: Any, line: int) -> None:
        time = None
        if isinstance(step, dict):
            session, step, time = self._parts(session, step)
        elif not isinstance(step, tuple | list):
            step = frozen(step)
        if not isinstance(step, tuple | list) or len(step) != 2:
            raise InputError(f"a step is a pair of an input and an output, not {step!r:.80}")
        action, output = step
        if type(action) is not str:
            if not isinstance(action := frozen(action), str | int):
                raise InputError(f"an input is a name or a whole number, not {action!r:.80}")
            action = str(action)
        try:
            shown = output if type(output) is str else frozen(output)
            self.found.add(
                session, action, shown if isinstance(shown, str) else (shown,), line, time
            )
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError("an output is a string, a number, None or a list of them") from None

    def _parts(self, session: Hashable, record: dict[str, Any]) -> tuple[Hashable, Any, Any]:
        if not (fields := self._fields_of(tuple(record))):
            raise InputError(f"the step has {self._lacking(tuple(record))}")
        values = list(record.values())
        if session is None:
            name = None if fields.session is None else values[fields.session]
            self._named.add(name is None)
            if len(self._named) > 1:
                raise InputError('some steps have a "session", and some have none')
            session = None if name is None else str(name)
        return session, (values[fields.input], values[fields.output]), fields.time(values)
