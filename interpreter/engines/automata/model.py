"""What learning returns: a machine, where it stands, and an account of the run."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ...core.arguments import require_fit_for_json
from ...core.drawable import Drawable
from ...core.dynamics import State
from ...core.errors import InputError
from ...core.files import FilePath
from ...core.stops import Limit
from ...core.stops import Stop as Stop
from .protocol import Machine as Machine


@dataclass
class Model(Drawable):
    """An Environment that stands where learning left the box: at the start, if it was reset."""

    machine: Machine
    stop: Stop
    method: str
    moves: int
    senses: int
    experiments: int = 0
    note: str = ""  # in plain words, what a run that did not converge did and did not learn
    check_moves: int = 0  # those of `moves` that came after the model last changed
    resets: int = 0
    coverage: str = ""  # what the final check covered, in one line
    limit: Limit | None = None  # the one that was met, if `stop` is "budget"
    state: State = field(init=False)

    def __post_init__(self) -> None:
        self.state = self.machine.state

    def __repr__(self) -> str:
        size = ", ".join(f"{name}={count}" for name, count in self.machine.size.items())
        note = f", note={self.note!r}" if self.note else ""
        return (
            f"Model(stop={self.stop!r}, method={self.method!r}, {size}, moves={self.moves}, "
            f"senses={self.senses}{note})"
        )

    @property
    def actions(self) -> Sequence[str]:
        return self.machine.actions

    @property
    def sensors(self) -> Sequence[str]:
        return self.machine.sensors

    @property
    def diversity(self) -> int | None:
        """The number of test classes, or None if the model is not made of them."""
        return self.machine.size.get("diversity")

    @property
    def states(self) -> int | None:
        """The number of states, or None if the model does not list them."""
        return self.machine.size.get("states")

    def act(self, action: str, /) -> None:
        _require("action", action, self.actions)
        self.state = self.machine.step(self.state, action)

    def sense(self, sensor: str, /) -> Hashable:
        """The predicted reading. An unfinished model may answer UNKNOWN."""
        _require("sensor", sensor, self.sensors)
        return self.machine.read(self.state, sensor)

    def reset(self) -> None:
        """Go to where the box's reset leads."""
        if self.machine.start is None:
            raise InputError("the model has no start, since it was not learned with use_reset")
        self.state = self.machine.start

    def save(self, path: FilePath) -> None:
        """Write versioned JSON, for `load_model`."""
        from .saved import save_model

        require_fit_for_json(path)
        save_model(self, path)


def _require(kind: str, name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise InputError(f"the model has no {kind} {name!r}; it has {', '.join(names)}")
