"""A whole machine run over a whole trace, from wherever it may have begun."""

from collections.abc import Hashable

from ..register_machine import Configuration, RegisterMachine
from ..trace import RESET, Trace


class _Unread:
    """What a register held at first. It is whatever it is first read as."""

    __slots__ = ("value",)
    value: Hashable


def misfits(machine: RegisterMachine, trace: Trace) -> list[int]:
    """Each time whose readings no state explains, along with all since the one before."""
    times: list[int] = []
    time = trace.moves.index(RESET) if machine.start else 0
    while True:
        ends = []
        for control in range(1 if machine.start and not times else len(machine.shown)):
            ends.append(_fits_until(machine, control, trace, time))
            if ends[-1] > trace.now:
                return times
        times.append(time := max(*ends, time + 1))


def _fits_until(machine: RegisterMachine, control: int, trace: Trace, first: int) -> int:
    state = Configuration(control, tuple(_Unread() for _ in range(machine.widths[control])))
    for time in range(first, trace.now + 1):
        if time > first:
            move = trace.moves[time - 1]
            start = machine.start if move == RESET else None
            state = start or machine.step(state, machine.actions[move])
        elif machine.start or first:
            continue
        output = machine.output(state)
        for sensor, number in trace.readings[time].items():
            value, seen = output[sensor], trace.values[number]
            if isinstance(value, _Unread):
                value.value = getattr(value, "value", seen)
                value = value.value
            if value is not seen:
                return time
    return trace.now + 1
