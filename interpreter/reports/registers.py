"""A register machine as its control automaton, each of whose moves says what it copies."""

from collections.abc import Sequence

from ..engines.automata.machine import Arrival, StateMachine
from ..engines.automata.register_machine import Constant, RegisterMachine, Source
from .machines import state_machine
from .svg import Picture
from .values import written


def control_automaton(machine: RegisterMachine) -> StateMachine:
    """Its outputs are the copies that a move makes, then what each sensor goes on to read."""

    def arrival(target: int, sources: Sequence[Source] = ()) -> Arrival:
        copies = (f"r{to} ← {_text(source)}" for to, source in enumerate(sources) if source != to)
        return Arrival(target, (", ".join(copies) or "no copy", *map(_text, machine.shown[target])))

    rows = [[arrival(*transition) for transition in row] for row in machine.transitions]
    start = machine.start and arrival(machine.start.control)
    sensors = ["copies", *machine.sensors]
    return StateMachine(machine.actions, sensors, rows, arrival(machine.state.control), start)


def register_machine(machine: RegisterMachine) -> Picture:
    """What the sensors read is written in each control state."""
    reads = [
        [f"{name} = {_text(source)}" for name, source in zip(machine.sensors, row, strict=True)]
        for row in machine.shown
    ]
    control = control_automaton(machine)
    rows = [[to and Arrival(to.node, to.output[:1]) for to in row] for row in control.transitions]
    copying = StateMachine(control.actions, ["copies"], rows, control.state, control.start)
    return state_machine(copying, (), reads)


def _text(source: Source) -> str:
    return written(source.value) if isinstance(source, Constant) else f"r{source}"
