"""Models as versioned JSON files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

import msgspec

from ...core.errors import InputError
from ...core.files import FilePath, read_text, write_text
from ...core.stamped import Stamp, decode_stamped, encode, require_distinct
from ...core.stops import Limit, Stop
from .compare import placed
from .graph import UpdateGraph
from .machine import LOST, Arrival, StateMachine
from .model import Model
from .values import from_json, to_json

VERSION = 2

_Count = Annotated[int, msgspec.Meta(ge=0)]
_Arrival = tuple[Annotated[int, msgspec.Meta(ge=LOST)], list[Any]]


class _Graph(msgspec.Struct, tag="update graph", tag_field="kind"):
    edges: tuple[tuple[_Count | None, ...], ...]
    sensor_classes: tuple[_Count, ...]
    state: list[Any]
    start: list[Any] | None = None  # not in version 1


class _Machine(msgspec.Struct, tag="state machine", tag_field="kind"):
    transitions: list[list[tuple[_Count, list[Any]] | None]]
    state: _Arrival
    start: _Arrival | None


class _File(Stamp):
    stop: Stop
    method: str
    moves: _Count
    senses: _Count
    experiments: _Count
    note: str
    actions: tuple[str, ...]
    sensors: tuple[str, ...]
    machine: _Graph | _Machine
    # Version 1 lacks the rest.
    check_moves: _Count = 0
    resets: _Count = 0
    coverage: str = ""
    limit: Limit | None = None


def save_model(model: Model, path: FilePath) -> None:
    """Write the model as it now stands."""
    file = _File(
        format="worldsdsl model",
        version=VERSION,
        stop=model.stop,
        method=model.method,
        moves=model.moves,
        senses=model.senses,
        experiments=model.experiments,
        note=model.note,
        actions=tuple(model.actions),
        sensors=tuple(model.sensors),
        machine=_pack(placed(model)),
        check_moves=model.check_moves,
        resets=model.resets,
        coverage=model.coverage,
        limit=model.limit,
    )
    write_text(path, encode(file).decode() + "\n")


def load_model(path: FilePath) -> Model:
    text = read_text(path)
    try:
        return parse_model(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_model(text: str) -> Model:
    file = decode_stamped(text, _File, "model", VERSION)
    try:
        machine = _unpack(file)
    except InputError as error:
        raise InputError(f"the model is damaged: {error}") from None
    return Model(
        machine,
        stop=file.stop,
        method=file.method,
        moves=file.moves,
        senses=file.senses,
        experiments=file.experiments,
        note=file.note,
        check_moves=file.check_moves,
        resets=file.resets,
        coverage=file.coverage,
        limit=file.limit,
    )


def _pack(machine: UpdateGraph | StateMachine) -> _Graph | _Machine:
    if isinstance(machine, UpdateGraph):
        values = None if machine.start is None else [*map(to_json, machine.start)]
        return _Graph(machine.edges, machine.sensor_classes, [*map(to_json, machine.state)], values)
    rows = [[arrival and _pack_arrival(arrival) for arrival in row] for row in machine.transitions]
    start = machine.start and _pack_arrival(machine.start)
    return _Machine(rows, _pack_arrival(machine.state), start)


def _pack_arrival(arrival: Arrival) -> _Arrival:
    return arrival.node, [*map(to_json, arrival.output)]


def _unpack(file: _File) -> UpdateGraph | StateMachine:
    require_distinct("action", file.actions)
    require_distinct("sensor", file.sensors)
    if isinstance(file.machine, _Graph):
        return _unpack_graph(file.machine, file.actions, file.sensors)
    return _unpack_machine(file.machine, file.actions, file.sensors)


def _unpack_graph(saved: _Graph, actions: Sequence[str], sensors: Sequence[str]) -> UpdateGraph:
    def standing(state: list[Any]) -> UpdateGraph:
        _require(len(state) == size, "each class needs one value")
        values = dict(enumerate(map(from_json, state)))
        return UpdateGraph.canonical(actions, sensors, saved.edges, saved.sensor_classes, values)

    size = len(saved.edges)
    _require_rows(saved.edges, actions)
    _require(len(saved.sensor_classes) == len(sensors), "each sensor needs one class")
    for row in *saved.edges, saved.sensor_classes:
        for number in row:
            _require(number is None or number < size, f"there is no class {number}")
    start = None if saved.start is None else standing(saved.start).state
    return replace(standing(saved.state), start=start)


def _unpack_machine(
    saved: _Machine, actions: Sequence[str], sensors: Sequence[str]
) -> StateMachine:
    def arrival(node: int, output: list[Any]) -> Arrival:
        _require(node < len(saved.transitions), f"there is no state {node}")
        _require(len(output) == len(sensors), "each output needs one value for each sensor")
        return Arrival(node, tuple(map(from_json, output)))

    _require_rows(saved.transitions, actions)
    rows = tuple(tuple(pair and arrival(*pair) for pair in row) for row in saved.transitions)
    start = saved.start and arrival(*saved.start)
    return StateMachine(actions, sensors, rows, arrival(*saved.state), start)


def _require_rows(rows: Iterable[Sequence[object]], actions: Sequence[str]) -> None:
    for number, row in enumerate(rows):
        _require(len(row) == len(actions), f"row {number} needs one entry for each action")


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(fault)
