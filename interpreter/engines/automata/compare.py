"""The shortest run on which two models differ, in time polynomial in their sizes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, cast

from ...core.dynamics import Dynamics, State
from ...core.environment import Environment
from ...core.errors import InputError
from .graph import UNKNOWN, UpdateGraph
from .machine import Arrival, StateMachine
from .model import Machine, moved

SENSOR = "output"  # the one sensor of a machine from a DOT file

Origin = Literal["start", "here", "anywhere"]


class _Holder(Protocol):
    """A Model, or a machine from a DOT file."""

    @property
    def machine(self) -> Machine: ...

    @property
    def state(self) -> State: ...


_Machine = UpdateGraph | StateMachine
Standing = _Machine | _Holder
_Run = tuple[str, "_Run"] | None  # a linked list, so that runs share their common parts
_Readings = Callable[[_Machine, State], dict[str, Hashable]]  # by sensor


@dataclass(frozen=True)
class Difference:
    """After `actions`, the two models predict `first` and `second` for `sensor`."""

    actions: tuple[str, ...]
    sensor: str
    first: Hashable
    second: Hashable

    def __str__(self) -> str:
        when = f"after {' '.join(self.actions)}" if self.actions else "before any move"
        first, second = ("unknown" if v is UNKNOWN else repr(v) for v in (self.first, self.second))
        return f"{when}, {self.sensor} is {first} in the first model and {second} in the second"


def placed(model: Standing) -> _Machine:
    """The bare machine, with its `state` where the model now stands."""
    if isinstance(model, UpdateGraph | StateMachine):
        return model
    machine = getattr(model, "machine", None)
    if not isinstance(machine, UpdateGraph | StateMachine):
        kind = type(model).__name__
        raise InputError(f"expected a model from learn, load_model or load_dot, not {kind}")
    return replace(machine, state=model.state)


def compare(first: Standing, second: Standing, origin: Origin | None = None) -> Difference | None:
    """The shortest run on which the models differ, or None if there is none.

    Runs begin at each model's "start" (where a reset leads), or "here" (where each stands). The
    default is the start if both know theirs. With "anywhere" one model stays here, and the other,
    a state machine, begins in whichever of its states agrees for longest. What an unfinished
    model does not know differs from every known value. A DOT file holds only text, so against
    one the other model's readings count as the text that `save_dot` writes for them.
    """
    one, other = placed(first), placed(second)
    as_text = any(getattr(model, "holds_text", False) for model in (first, second))
    read = _as_text if as_text else _as_values
    if as_text:
        _require_same("action", one.actions, other.actions, "first model", "second model")
    else:
        require_same_names(one, other, "first model", "second model")
    if origin not in (None, "start", "here", "anywhere"):
        raise InputError(f"the origin is 'start', 'here' or 'anywhere', not {origin!r}")
    if origin == "anywhere":
        return _from_best_state(one, other, read)
    if origin == "start" or (origin is None and one.start and other.start):
        one, other = _at_start(one), _at_start(other)
    if isinstance(one, UpdateGraph) and isinstance(other, UpdateGraph):
        return _by_tests(one, other)
    return _before_moving(one, other, read) or _by_states(one, other, read)


def require_same_names(
    one: Dynamics, other: Dynamics | Environment, first: str, second: str
) -> None:
    """`first` and `second` are what the error calls the two."""
    _require_same("action", one.actions, other.actions, first, second)
    _require_same("sensor", one.sensors, other.sensors, first, second)


def _require_same(
    kind: str, mine: Sequence[str], theirs: Sequence[str], first: str, second: str
) -> None:
    for owner, extra in (first, {*mine} - {*theirs}), (second, {*theirs} - {*mine}):
        if extra:
            raise InputError(f"only the {owner} has the {kind} {min(extra)!r}")


def output_text(sensors: Sequence[str], values: Sequence[Hashable]) -> str:
    """All the readings of one moment as the single output that a DOT file has room for."""
    if len(values) == 1:
        return str(values[0])
    return ", ".join(f"{name}={value}" for name, value in zip(sensors, values, strict=True))


def _as_values(machine: _Machine, state: State) -> dict[str, Hashable]:
    return {sensor: machine.read(state, sensor) for sensor in machine.sensors}


def _as_text(machine: _Machine, state: State) -> dict[str, Hashable]:
    values = [machine.read(state, sensor) for sensor in machine.sensors]
    return {SENSOR: UNKNOWN if UNKNOWN in values else output_text(machine.sensors, values)}


def _at_start(machine: _Machine) -> _Machine:
    if machine.start is None:
        raise InputError("only a model learned with a reset, or a DOT file, has a start")
    return cast(_Machine, moved(machine, machine.start))


def _from_best_state(one: _Machine, other: _Machine, read: _Readings) -> Difference | None:
    if isinstance(other, StateMachine):
        pairs = ((one, machine) for machine in _in_each_state(other))
    elif isinstance(one, StateMachine):
        pairs = ((machine, other) for machine in _in_each_state(one))
    else:
        raise InputError("to compare from anywhere, one of the models must be a state machine")
    differences = []
    for pair in pairs:
        if (difference := _by_states(*pair, read)) is None:
            return None
        differences.append(difference)
    return max(differences, key=lambda difference: len(difference.actions))


def _in_each_state(machine: StateMachine) -> list[_Machine]:
    return [replace(machine, state=Arrival(node, ())) for node in range(machine.states)]


def _before_moving(one: _Machine, other: _Machine, read: _Readings) -> Difference | None:
    for machine in one, other:
        if isinstance(machine, StateMachine) and machine.state.output == (None,):
            return None  # a Mealy machine has no output yet
    return _disagreement(read(one, one.state), read(other, other.state), None)


def _disagreement(
    first: dict[str, Hashable], second: dict[str, Hashable], last_first: _Run
) -> Difference | None:
    for sensor, value in first.items():
        if value != second[sensor]:
            return Difference(_actions(last_first)[::-1], sensor, value, second[sensor])
    return None


def _by_states(one: _Machine, other: _Machine, read: _Readings) -> Difference | None:
    """Breadth first over pairs of states, where at least one model is a state machine.

    Each later reading of an update graph copies a single class. So a pair matters only if it
    shows the machine's node together with a value of a class that the node has not met yet.
    """
    met: defaultdict[int, set[Hashable]] = defaultdict(set)
    queue: list[tuple[State, State, _Run]] = [(one.state, other.state, None)]
    for here, there, run in queue:
        arrival, partner = (here, there) if isinstance(here, Arrival) else (there, here)
        facts = {partner.node} if isinstance(partner, Arrival) else set(enumerate(partner))
        if facts <= met[arrival.node]:
            continue
        met[arrival.node] |= facts
        for action in one.actions:
            after = one.step(here, action), other.step(there, action), (action, run)
            if difference := _disagreement(read(one, after[0]), read(other, after[1]), after[2]):
                return difference
            queue.append(after)
    return None


def _by_tests(one: UpdateGraph, other: UpdateGraph) -> Difference | None:
    """Breadth first over the pairs of classes that one test has in the two graphs."""
    columns = [(name, a, other.actions.index(name)) for a, name in enumerate(one.actions)]
    queue: list[tuple[int | None, int | None, str, _Run]] = [
        (t, other.sensor_classes[other.sensors.index(sensor)], sensor, None)
        for sensor, t in zip(one.sensors, one.sensor_classes, strict=True)
    ]
    seen = {(t, u) for t, u, _, _ in queue}
    for t, u, sensor, run in queue:
        first = UNKNOWN if t is None else one.state[t]
        second = UNKNOWN if u is None else other.state[u]
        if first != second:
            return Difference(_actions(run), sensor, first, second)
        for action, a, b in columns:
            pair = None if t is None else one.edges[t][a], None if u is None else other.edges[u][b]
            if pair not in seen:
                seen.add(pair)
                queue.append((*pair, sensor, (action, run)))
    return None


def _actions(run: _Run) -> tuple[str, ...]:
    actions = []
    while run is not None:
        action, run = run
        actions.append(action)
    return tuple(actions)
