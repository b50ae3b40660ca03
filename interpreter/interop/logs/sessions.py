"""Numbering the steps of a log, and keeping where each came from."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from ...core.errors import InputError
from ...core.readings import frozen
from ...engines.automata.compare import SENSOR
from ...engines.automata.merging.logs import Log
from ...engines.automata.merging.machines import Names
from ...engines.automata.merging.steps import Steps
from ...engines.automata.protocol import UNKNOWN, Output

MAX_STEPS = 5_000_000
MAX_PAIRS = 10_000  # distinct inputs with their outputs


class Sessions:
    """Steps may come in any mix of sessions, but each session's come in order."""

    def __init__(self, sensors: Sequence[str] = (SENSOR,), actions: Sequence[str] = ()) -> None:
        self._sensors, self._actions = sensors, actions
        self._symbols: dict[tuple[str | int, Output, Hashable], int] = {}
        self._sessions: dict[Hashable, tuple[list[int], array[int]]] = {}
        self._count = 0

    def add(self, session: Hashable, action: str | int, output: Output, line: int = 0) -> None:
        """An action that is a number looks at that sensor; moves then have the output ()."""
        key = action, output, (*map(type, output),)  # with the types, because True == 1
        if (symbol := self._symbols.get(key)) is None:
            symbol = self._new_symbol(key)
        if session not in self._sessions:
            self._sessions[session] = [], array("i")
        symbols, lines = self._sessions[session]
        symbols.append(symbol)
        lines.append(line)
        self._count += 1
        if self._count > MAX_STEPS:
            raise InputError(f"a log may have at most {MAX_STEPS:,} steps")

    def add_values(self, session: Hashable, action: Any, output: Any, line: int = 0) -> None:
        """As JSON or Python gives them."""
        if type(action) is not str:
            action = action.item() if hasattr(action, "item") else action
            if not isinstance(action, str | int):
                raise InputError(f"an input is a name or a whole number, not {action!r:.80}")
            action = str(action)
        try:
            self.add(session, action, (output if type(output) is str else frozen(output),), line)
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError("an output is a string, a number, None or a list of them") from None

    def add_session(self, session: Hashable, pairs: Any, line: int = 0) -> None:
        if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
            raise InputError(f"a session is a list of (input, output) pairs, not {pairs!r:.80}")
        for pair in pairs:
            pair = pair.tolist() if hasattr(pair, "tolist") else pair
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise InputError(f"a step is a pair of an input and an output, not {pair!r:.80}")
            self.add_values(session, pair[0], pair[1], line)

    def _new_symbol(self, key: tuple[str | int, Output, Hashable]) -> int:
        if key[0] == "":
            raise InputError("the input is empty")
        if any(value != value for value in key[1]):
            raise InputError("the output is NaN, which equals nothing; give None for it")
        if len(self._symbols) == MAX_PAIRS:
            raise InputError(
                f"a log may have at most {MAX_PAIRS:,} distinct pairs of an input and an output; "
                "take times, counters and ids out of them"
            )
        return self._symbols.setdefault(key, len(self._symbols))

    def log(self, first: Output | None = None, unit: Callable[[int], str] | None = None) -> Log:
        """`unit` words a step's line. Without it, a step is known by its session."""
        actions = self._actions or sorted({a for a, *_ in self._symbols if isinstance(a, str)})
        if not self._count or not actions:
            raise InputError("the log has no steps")
        numbers = {action: number for number, action in enumerate(actions)}
        steps, outputs = Steps(), dict[tuple[Output, Hashable], int]()
        for action, output, types in self._symbols:
            number = numbers[action] if isinstance(action, str) else len(actions) + action
            steps.symbol((number, outputs.setdefault((output, types), len(outputs))))
            if number >= len(actions):
                steps.looks = set(range(len(actions), len(actions) + len(self._sensors)))
        for symbols, _ in self._sessions.values():
            steps.add(symbols)
        sessions = list(self._sessions.items())

        def where(place: int) -> str:
            number = bisect_right(steps.starts, place) - 1
            (name, (_, lines)), step = sessions[number], place - steps.starts[number]
            return unit(lines[step]) if unit else f"step {step + 1} of session {name}"

        first = first or (UNKNOWN,) * len(self._sensors)
        shown = [output for output, _ in outputs]
        return Log(steps, Names(tuple(actions), self._sensors, shown, first), where)


def log_of(sessions: Any) -> Log:
    """From a list of sessions, or from one alone."""
    if isinstance(sessions, bytes | Mapping) or not isinstance(sessions, Iterable):
        raise InputError(f"a log is a list of sessions, or a file's name, not {sessions!r:.80}")
    found, listed = Sessions(), list(sessions)
    for number, session in enumerate([listed] if listed and is_pair(listed[0]) else listed, 1):
        try:
            found.add_session(number, session)
        except InputError as error:
            raise InputError(f"session {number}: {error}") from None
    return found.log()


def is_pair(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[0], str | int)
