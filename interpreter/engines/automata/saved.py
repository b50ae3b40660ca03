"""Models as versioned JSON files."""

from dataclasses import fields
from typing import get_args

from ...core.errors import InputError
from ...core.files import FilePath, read_text, write_text
from ...core.stamped import Stamp, decode_stamped, encode, require_distinct
from ...core.stops import Limit, Stop
from .compare import placed
from .formats import Count, Names, SavedGraph, SavedMachine, SavedMixture, SavedStochastic
from .machine import unfolded
from .model import Model
from .register_format import SavedRegisters

VERSION = 2

# A kind that is not here is saved as a state machine.
_Format = SavedGraph | SavedMachine | SavedStochastic | SavedMixture | SavedRegisters
_ACCOUNT = [field.name for field in fields(Model) if field.name not in ("machine", "state")]


class _File(Stamp):
    stop: Stop
    method: str
    moves: Count
    senses: Count
    experiments: Count
    note: str
    actions: Names
    sensors: Names
    machine: _Format
    # Version 1 lacks the rest.
    check_moves: Count = 0
    resets: Count = 0
    coverage: str = ""
    limit: Limit | None = None
    glitches: Count = 0
    error: float | None = None
    accuracy: float | None = None
    thin: float | None = None


def save_model(model: Model, path: FilePath) -> None:
    """Write the model as it now stands."""
    machine, formats = placed(model), {each.holds: each for each in get_args(_Format)}
    own = formats.get(type(machine))
    file = _File(
        format="worldsdsl model",
        version=VERSION,
        actions=tuple(model.actions),
        sensors=tuple(model.sensors),
        machine=own.of(machine) if own else SavedMachine.of(unfolded(machine)),
        **{name: getattr(model, name) for name in _ACCOUNT},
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
        require_distinct("action", file.actions)
        require_distinct("sensor", file.sensors)
        machine = file.machine.machine(file.actions, file.sensors)
    except InputError as error:
        raise InputError(f"the model is damaged: {error}") from None
    return Model(machine, **{name: getattr(file, name) for name in _ACCOUNT})
