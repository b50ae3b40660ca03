"""Numbering the steps of a log, and keeping where each came from."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain

from ...core.errors import InputError
from ...engines.automata.compare import SENSOR
from ...engines.automata.merging.logs import Log
from ...engines.automata.merging.machines import Names
from ...engines.automata.merging.steps import Steps
from ...engines.automata.protocol import Output
from .times import UnsettledError, clocks_for, order_of

MAX_STEPS = 5_000_000
MAX_PAIRS = 10_000  # distinct inputs with their outputs

Unit = Callable[[Hashable, int], str]  # a step in the user's terms, from its session and line


class Sessions:
    """Steps may come in any mix of sessions. Each session's come in order, or have times."""

    def __init__(self, sensors: Sequence[str] = (SENSOR,), actions: Sequence[str] = ()) -> None:
        self._sensors, self._actions = sensors, actions
        self._symbols: dict[tuple[str | int, Output | str], int] = {}
        # The symbol and line of each step, one after another.
        self._sessions: dict[Hashable, array[int]] = defaultdict(lambda: array("q"))
        self._times: dict[Hashable, list[object]] = defaultdict(list)
        self._count = 0

    def add(
        self,
        session: Hashable,
        action: str | int,
        output: Output | str,
        line: int,
        time: object = None,
    ) -> None:
        """Text is the reading of the one sensor.

        An action that is a number looks at that sensor; moves then have the output ().
        """
        if (symbol := self._symbols.get((action, output))) is None:
            symbol = self._new_symbol(action, output)
        self._sessions[session].fromlist([symbol, line])
        self._times[session].append(time)
        self._count += 1
        if self._count > MAX_STEPS:
            raise InputError(f"a log may have at most {MAX_STEPS:,} steps")

    def _new_symbol(self, action: str | int, output: Output | str) -> int:
        if action == "":
            raise InputError("the input is empty")
        if any(value != value for value in output):
            raise InputError("the output is NaN, which equals nothing; give None for it")
        if len(self._symbols) == MAX_PAIRS:
            raise InputError(
                f"a log may have at most {MAX_PAIRS:,} distinct pairs of an input and an output; "
                "take times, counters and ids out of them"
            )
        return self._symbols.setdefault((action, output), len(self._symbols))

    def log(self, unit: Unit, first: Output = (None,)) -> Log:
        """`first` is what the sensors show before any move: a Mealy machine has no output yet."""
        actions = self._actions or sorted({a for a, _ in self._symbols if isinstance(a, str)})
        if not self._count or not actions:
            raise InputError("the log has no steps")
        numbers = {action: number for number, action in enumerate(actions)}
        steps, outputs = Steps(), dict[tuple[Output, Hashable], int]()
        for action, output in self._symbols:
            number = numbers[action] if isinstance(action, str) else len(actions) + action
            shown = (output,) if isinstance(output, str) else output
            key = shown, (*map(type, shown),)  # so that 1 does not come back as True
            steps.symbol((number, outputs.setdefault(key, len(outputs))))
            if number >= len(actions):
                steps.looks = set(range(len(actions), len(actions) + len(self._sensors)))
        sessions = list(self._in_order(unit))
        for _, session in sessions:
            steps.add(session[::2])

        def where(place: int) -> str:
            number = bisect_right(steps.starts, place) - 1
            name, session = sessions[number]
            return unit(name, session[1::2][place - steps.starts[number]])

        return Log(
            steps, Names(tuple(actions), self._sensors, [each for each, _ in outputs], first), where
        )

    def _in_order(self, unit: Unit) -> Iterator[tuple[Hashable, Sequence[int]]]:
        clocks = clocks_for(chain.from_iterable(self._times.values()))
        for name, session in self._sessions.items():
            times = self._times[name]
            if times.count(None) == len(times):
                yield name, session
                continue
            try:
                order = order_of(times, clocks)
            except UnsettledError as error:
                raise InputError(
                    f"{unit(name, session[1::2][error.args[0]])} is earlier than the step before "
                    "it, and the times do not settle the order. "
                    "Put the oldest step first, and give each session a name of its own"
                ) from None
            yield name, [value for step in order for value in session[2 * step : 2 * step + 2]]
