"""Numbering the steps of a log, and keeping where each came from."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import nan
from operator import gt

from ...core.errors import InputError
from ...engines.automata.compare import SENSOR
from ...engines.automata.merging.logs import Log
from ...engines.automata.merging.machines import Names
from ...engines.automata.merging.steps import Steps
from ...engines.automata.protocol import Output

MAX_STEPS = 5_000_000
MAX_PAIRS = 10_000  # distinct inputs with their outputs

Unit = Callable[[Hashable, int], str]  # a step in the user's terms, from its session and line


class Sessions:
    """Steps may come in any mix of sessions. Each session's come in order, or have moments."""

    def __init__(self, sensors: Sequence[str] = (SENSOR,), actions: Sequence[str] = ()) -> None:
        self._sensors, self._actions = sensors, actions
        self._symbols: dict[tuple[str | int, Output | str], int] = {}
        # The symbol, line and moment of each step, one after another.
        self._sessions: dict[Hashable, array[float]] = defaultdict(lambda: array("d"))
        self._count = 0

    def add(
        self,
        session: Hashable,
        action: str | int,
        output: Output | str,
        line: int,
        moment: float = nan,
    ) -> None:
        """Text is the reading of the one sensor.

        An action that is a number looks at that sensor; moves then have the output ().
        """
        if (symbol := self._symbols.get((action, output))) is None:
            symbol = self._new_symbol(action, output)
        self._sessions[session].fromlist([symbol, line, moment])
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
        sessions = [(name, _in_order(name, each, unit)) for name, each in self._sessions.items()]
        for _, session in sessions:
            steps.add(map(int, session[::3]))

        def where(place: int) -> str:
            number = bisect_right(steps.starts, place) - 1
            name, session = sessions[number]
            return unit(name, int(session[1::3][place - steps.starts[number]]))

        return Log(
            steps, Names(tuple(actions), self._sensors, [each for each, _ in outputs], first), where
        )


def _in_order(name: Hashable, session: Sequence[float], unit: Unit) -> Sequence[float]:
    """A table may have been sorted by another column, or have the newest row first."""
    moments = session[2::3]
    if not any(falls := [*map(gt, moments, moments[1:])]):
        return session
    if len({moment for moment in moments if moment == moment}) < len(moments):
        place = unit(name, int(session[1::3][falls.index(True) + 1]))
        raise InputError(
            f"{place} is earlier than the step before it, and the times do not settle the order. "
            "Put the oldest step first, and give each session a name of its own"
        )
    order = sorted(range(len(moments)), key=moments.__getitem__)
    return [value for step in order for value in session[3 * step : 3 * step + 3]]
