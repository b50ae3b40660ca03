"""What learning returns: a machine, where it stands, and an account of the run."""

import random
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
from .stochastic import Belief, foreseen, normalised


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
    glitches: int = 0  # readings that were outvoted
    error: float | None = None  # with chance: the estimated distance from the box, on fresh runs
    accuracy: float | None = None  # from a log: the share of right answers on what was held back
    thin: float | None = None  # from a log: the share of transitions that rest on few observations
    state: State = field(init=False)

    def __post_init__(self) -> None:
        self.state = self.machine.state
        self._observed: tuple[State, Belief] = None, {}
        self.seed(0)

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

    @property
    def control_states(self) -> int | None:
        """The number of control states, or None if the model is no register machine."""
        return self.machine.size.get("control_states")

    @property
    def registers(self) -> int | None:
        """The most registers that a control state has, or None likewise."""
        return self.machine.size.get("registers")

    def act(self, action: str, /) -> None:
        """Where the result is up to chance, it is drawn."""
        _require("action", action, self.actions)
        self.state = self.machine.draw(self.state, action, self._rng)
        self._observed = None, {}

    def seed(self, seed: int) -> None:
        """Settle the draws that `act` makes from now on."""
        self._rng = random.Random(f"model {seed}")

    def chances(self, action: str, /) -> dict[Hashable, float]:
        """The chance of each reading after the move, which is not made.

        With several sensors, a reading is a tuple of their values.
        """
        return {reading: sum(states.values()) for reading, states in self._after(action).items()}

    def observe(self, action: str, reading: Hashable, /) -> None:
        """Make the move, with the reading that the box gave."""
        after = self._after(action)
        if reading not in after:
            known = ", ".join(map(repr, after))
            raise InputError(f"here the model knows {action!r} to give {known}, not {reading!r}")
        belief = normalised(after[reading])
        self.state = max(belief, key=belief.__getitem__)
        self._observed = self.state, belief

    def _after(self, action: str) -> dict[Hashable, dict[State, float]]:
        """Readings need not tell which state chance chose, so `observe` keeps all that fit."""

        def read(state: State) -> Hashable:
            output = self.machine.output(state)
            return output[0] if len(output) == 1 else output

        _require("action", action, self.actions)
        likeliest, belief = self._observed
        belief = belief if likeliest is self.state else {self.state: 1.0}
        return foreseen(self.machine.outcomes, read, belief, action)

    def sense(self, sensor: str, /) -> Hashable:
        """The predicted reading. An unfinished model may answer UNKNOWN."""
        _require("sensor", sensor, self.sensors)
        return self.machine.read(self.state, sensor)

    def reset(self) -> None:
        """Go to where the box's reset leads."""
        if self.machine.start is None:
            raise InputError("the model has no start, since it was not learned with use_reset")
        self.state, self._observed = self.machine.start, (None, {})

    def save(self, path: FilePath) -> None:
        """Write versioned JSON, for `load_model`."""
        from .saved import save_model

        require_fit_for_json(path)
        save_model(self, path)


def _require(kind: str, name: str, names: Sequence[str]) -> None:
    if name not in names:
        if str(name) in names:
            raise InputError(f"a model's {kind} is named by its text: give {str(name)!r}")
        raise InputError(f"the model has no {kind} {name!r}; it has {', '.join(names)}")
