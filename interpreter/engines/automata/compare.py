"""The shortest run on which two models differ, in time polynomial in their sizes."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from ...core.dynamics import Dynamics, State
from ...core.environment import Environment
from ...core.errors import InputError
from ...core.graphs import Search
from .graph import UpdateGraph
from .machine import Arrival, StateMachine
from .protocol import MOST_STATES, UNKNOWN, Machine
from .register_compare import register_differences
from .register_machine import RegisterMachine

SENSOR = "output"  # the one sensor of a machine from a DOT file

Origin = Literal["start", "here", "anywhere"]


@runtime_checkable
class Holder(Protocol):
    """A Model, or a machine from a DOT file."""

    @property
    def machine(self) -> Machine: ...

    @property
    def state(self) -> State: ...


Standing = Machine | Holder
_Test = tuple[str, str | None, int | None, int | None]  # sensor, last action, class in each graph
_Trail = tuple[Any, ...]  # empty, or the last action and the trail before it
_Readings = Callable[[Machine, State], dict[str, Hashable]]  # by sensor


class Aligned(NamedTuple):
    """Two machines that stand where their runs begin, and the way to read them alike."""

    one: Machine
    other: Machine
    read: _Readings

    @property
    def actions(self) -> list[str]:
        """Those that both have."""
        theirs = set(self.other.actions)
        return [action for action in self.one.actions if action in theirs]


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


def placed(model: Standing) -> Any:
    """The bare machine, with its `state` where the model now stands."""
    if isinstance(model, Machine):
        return model
    machine = getattr(model, "machine", None)
    if not isinstance(machine, Machine):
        kind = type(model).__name__
        raise InputError(f"expected a model from learn, load_model or load_dot, not {kind}")
    return machine.at(model.state)


def compare(first: Standing, second: Standing, origin: Origin | None = None) -> Difference | None:
    """The shortest run on which the models differ, or None if there is none.

    Runs begin at each model's "start" (where a reset leads), or "here" (where each stands). The
    default is the start if both know theirs. With "anywhere" one model stays here, and the other,
    a state machine, begins in whichever of its states agrees for longest. What an unfinished
    model does not know differs from every known value. A DOT file holds only text, so against
    one the other model's readings count as the text that `save_dot` writes for them.
    """
    require_same_actions(first, second)
    return next(differences(aligned(first, second, origin)), None)


def differences(
    pair: Aligned, every: bool = False, tick: Callable[[], None] = lambda: None
) -> Iterator[Difference]:
    """Shortest first. With `every`, one for each last action, sensor and pair of readings.

    `tick` is called often, and may raise.
    """
    one, other, read = pair
    if isinstance(one, UpdateGraph) and isinstance(other, UpdateGraph):
        found = _by_tests(one, other, pair.actions, every, tick)
    elif isinstance(one, RegisterMachine) and isinstance(other, RegisterMachine):
        found = starmap(Difference, register_differences(one, other, pair.actions, tick))
    else:
        found = chain(_before_moving(one, other, read), _by_states(pair, tick))
    seen = set()
    for each in found:
        if (kind := (each.actions[-1:], each.sensor, each.first, each.second)) not in seen:
            seen.add(kind)
            yield each


def aligned(first: Standing, second: Standing, origin: Origin | None) -> Aligned:
    one, other = placed(first), placed(second)
    one.require_deterministic()
    other.require_deterministic()
    as_text = any(getattr(model, "holds_text", False) for model in (first, second))
    read = _as_text if as_text else _as_values
    if not as_text:
        _require_same("sensor", one.sensors, other.sensors, "first model", "second model")
    if origin not in (None, "start", "here", "anywhere"):
        raise InputError(f"the origin is 'start', 'here' or 'anywhere', not {origin!r}")
    if origin == "anywhere":
        return _best_pair(one, other, read)
    if origin == "start" or (origin is None and one.start and other.start):
        one, other = _at_start(one), _at_start(other)
    return Aligned(one, other, read)


def require_same_actions(first: Standing, second: Standing) -> None:
    one, other = placed(first), placed(second)
    _require_same("action", one.actions, other.actions, "first model", "second model")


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


def _as_values(machine: Machine, state: State) -> dict[str, Hashable]:
    return {sensor: machine.read(state, sensor) for sensor in machine.sensors}


def _as_text(machine: Machine, state: State) -> dict[str, Hashable]:
    values = [machine.read(state, sensor) for sensor in machine.sensors]
    return {SENSOR: UNKNOWN if UNKNOWN in values else output_text(machine.sensors, values)}


def _at_start(machine: Machine) -> Machine:
    if machine.start is None:
        raise InputError("only a model learned with a reset, or a DOT file, has a start")
    return machine.at(machine.start)


def _best_pair(one: Machine, other: Machine, read: _Readings) -> Aligned:
    if isinstance(other, StateMachine):
        pairs = (Aligned(one, machine, read) for machine in _in_each_state(other))
    elif isinstance(one, StateMachine):
        pairs = (Aligned(machine, other, read) for machine in _in_each_state(one))
    else:
        raise InputError("to compare from anywhere, one of the models must be a state machine")
    agreements = []
    for pair in pairs:
        if (difference := next(differences(pair), None)) is None:
            return pair
        agreements.append((len(difference.actions), pair))
    return max(agreements, key=lambda each: each[0])[1]


def _in_each_state(machine: StateMachine) -> list[Machine]:
    return [machine.at(Arrival(node, ())) for node in range(machine.states)]


def _before_moving(one: Machine, other: Machine, read: _Readings) -> Iterable[Difference]:
    for machine in one, other:
        if isinstance(machine.state, Arrival) and machine.state.output in ((), (None,)):
            return ()  # a Mealy machine has no output yet
    return _disagreements((), read(one, one.state), read(other, other.state))


def _disagreements(
    actions: tuple[str, ...], first: dict[str, Hashable], second: dict[str, Hashable]
) -> list[Difference]:
    unequal = (sensor for sensor, value in first.items() if value != second[sensor])
    return [Difference(actions, sensor, first[sensor], second[sensor]) for sensor in unequal]


def _by_states(both: Aligned, tick: Callable[[], None]) -> Iterator[Difference]:
    """The product search, over pairs of states. It goes on past each difference."""
    (one, other, read), actions = both, both.actions
    is_new = _novelty(one, other)
    alike = read is _as_values and tuple(one.sensors) == tuple(other.sensors)  # a short cut
    is_new(one.state, other.state)
    waiting: deque[tuple[State, State, _Trail]] = deque([(one.state, other.state, ())])
    seen = set()
    while waiting:
        tick()
        here, there, trail = waiting.popleft()
        for action in actions:
            pair = one.step(here, action), other.step(there, action)
            if is_new(*pair):
                waiting.append((*pair, (action, trail)))
            shown = action, one.output(pair[0]), other.output(pair[1])
            if not (alike and shown[1] == shown[2]) and shown not in seen:
                seen.add(shown)
                first, second = read(one, pair[0]), read(other, pair[1])
                if first != second:
                    yield from _disagreements(_unwound((action, trail)), first, second)


def _unwound(trail: _Trail) -> tuple[str, ...]:
    actions = []
    while trail:
        action, trail = trail
        actions.append(action)
    return tuple(reversed(actions))


def _novelty(one: Machine, other: Machine) -> Callable[[State, State], bool]:
    """Whether a pair of states could lead to a difference that no earlier pair leads to.

    Each later reading of an update graph copies a single class. So a pair matters only if it shows
    the other model's node together with a value of a class that the node has not met yet.
    """
    met: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    swap = isinstance(one, UpdateGraph)
    listed, partner = (other, one) if swap else (one, other)
    copies = isinstance(partner, UpdateGraph)
    most = max(MOST_STATES, listed.size.get("states", 0) + 1)

    def is_new(here: State, there: State) -> bool:
        here, there = (there, here) if swap else (here, there)
        known = met[listed.node(here)]
        if len(met) > most:
            raise InputError(f"the models agree in {most:,} states, and have too many to compare")
        count = len(known)
        known.update(enumerate(there) if copies else [partner.node(there)])
        return len(known) > count

    return is_new


def _by_tests(
    one: UpdateGraph, other: UpdateGraph, actions: list[str], every: bool, tick: Callable[[], None]
) -> Iterator[Difference]:
    """The product search over the pairs of classes that one test has in the two graphs.

    For `every` difference, each sensor and last action has a search of its own.
    """
    columns = [(name, one.actions.index(name), other.actions.index(name)) for name in actions]

    def exits(node: _Test) -> Iterator[tuple[str, _Test]]:
        tick()
        sensor, last, t, u = node
        for action, a, b in columns:
            mine = None if t is None else one.edges[t][a]
            theirs = None if u is None else other.edges[u][b]
            yield action, (sensor, action if last is None else last, mine, theirs)

    classes = dict(zip(other.sensors, other.sensor_classes, strict=True))
    pairs = zip(one.sensors, one.sensor_classes, strict=True)
    key = itemgetter(slice(0 if every else 2, None))
    roots: dict[Hashable, _Test] = {}
    for root in ((name, None, t, classes[name]) for name, t in pairs):
        roots.setdefault(key(root), root)
    search = Search(roots.values(), exits, key)
    for number, (sensor, _, t, u) in enumerate(search):
        first = UNKNOWN if t is None else one.state[t]
        second = UNKNOWN if u is None else other.state[u]
        if first != second:
            yield Difference(search.path(number)[1][::-1], sensor, first, second)
