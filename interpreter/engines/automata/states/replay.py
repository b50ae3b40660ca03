"""Running a machine over the trace, from wherever it may have begun."""

from collections.abc import Sequence
from typing import NamedTuple

from ..trace import RESET, Trace

Readings = tuple[int, ...]  # one for each sensor
Transitions = Sequence[Sequence[tuple[int, Readings] | None]]


class Replay(NamedTuple):
    states: set[int]  # where the machine may stand at the end
    misfits: list[int]  # the times at which no state could have given the readings


def replay(transitions: Transitions, start: int | None, trace: Trace, since: int = 0) -> Replay:
    everywhere = set(range(len(transitions)))
    states, misfits = everywhere, []
    for time in range(since + 1, trace.now + 1):
        move, seen = trace.moves[time - 1], trace.readings[time]
        if move == RESET:
            states = everywhere if start is None else {start}
            continue
        after: set[int] = set()
        for state in states:
            arrival = transitions[state][move]
            if arrival is None:
                after = everywhere
                break
            for sensor, reading in seen.items():
                if arrival[1][sensor] != reading:
                    break
            else:
                after.add(arrival[0])
        if not after:
            misfits.append(time)
        states = after or everywhere
    return Replay(states, misfits)
