"""What every kind of model is: the class to derive a new kind from, and the values it uses."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import ClassVar, NamedTuple, Self

from ...core.dynamics import Outcome, State
from ...core.errors import InputError
from ...core.graphs import Search, routes
from ...core.readings import UNKNOWN as UNKNOWN
from ...core.readings import Unknown as Unknown

MOST_STATES = 20_000  # that a model is unfolded into, where only a list of its states will do

Output = tuple[Hashable, ...]  # one value for each sensor


class Test(NamedTuple):
    """Do the actions, then read the sensor."""

    actions: tuple[str, ...]
    sensor: str

    def after(self, action: str) -> "Test":
        return Test((action, *self.actions), self.sensor)

    def __str__(self) -> str:
        return " ".join((*self.actions, self.sensor))


class Machine(ABC):
    """A learned model, as pure functions of its states. Each kind is a frozen dataclass.

    With only the abstract methods, a kind is compared, tested, proved by search, drawn and written
    as DOT, all by way of its states. It overrides the rest where it has too many states to list.
    """

    actions: Sequence[str]
    sensors: Sequence[str]
    state: State  # where the box stands; hashable, and never empty
    start: State | None  # where a reset leads, if that is known

    # If not, whatever needs `step` to give the only result refuses the model.
    deterministic: ClassVar[bool] = True

    @abstractmethod
    def step(self, state: State, action: str, /) -> State: ...

    @abstractmethod
    def output(self, state: State, /) -> Output:
        """What all the sensors read; UNKNOWN for what was not learned."""

    @property
    @abstractmethod
    def size(self) -> dict[str, int]:
        """Each measure by its name, as in {"states": 12}."""

    @property
    @abstractmethod
    def complete(self) -> bool:
        """Whether it knows the result of every move."""

    def read(self, state: State, sensor: str, /) -> Hashable:
        return self.output(state)[self.sensors.index(sensor)]

    def outcomes(self, state: State, action: str, /) -> list[Outcome]:
        """Every distinct result of one step, as a declared world gives them."""
        return [Outcome(1.0, self.step(state, action), 0.0)]

    def draw(self, state: State, action: str, rng: random.Random, /) -> State:
        """One of the outcomes, by its chance."""
        return self.step(state, action)

    def at(self, state: State, **changes: object) -> Self:
        """The same machine, standing elsewhere."""
        return replace(self, state=state, **changes)  # type: ignore[type-var]

    def canonical_form(self) -> Self:
        """The same machine, numbered as its other methods assume."""
        return self

    # Its states

    def exits(self, state: State, /) -> Iterable[tuple[str, State]]:
        return ((action, self.step(state, action)) for action in self.actions)

    def node(self, state: State, /) -> Hashable:
        """The part of a state that readings after a move depend on."""
        return state  # type: ignore[no-any-return]

    def nodes(self, *origins: State) -> Search[State, str]:
        """A search that finds one state for each node within reach."""
        return Search(origins, self.exits, self.node)

    def ways(self, state: State) -> Iterator[tuple[Hashable, list[str]]]:
        """Each part of the model that is within reach, nearest first, and the moves to it."""
        return routes(state, self.exits)

    def listed(self, search: Search[State, str]) -> list[State]:
        """All that the search finds. Raises InputError if that is too much, or up to chance."""
        self.require_deterministic()
        if not search.within(MOST_STATES):
            raise InputError(f"as a Mealy machine this model has over {MOST_STATES:,} states")
        return search.nodes

    def require_deterministic(self) -> None:
        if not self.deterministic:
            raise InputError("this needs a model in which each move has one result")

    @property
    def readings(self) -> set[Hashable]:
        """Every value that a sensor can show."""
        return {value for state in self._reachable() for value in self.output(state)}

    def _reachable(self) -> list[State]:
        return self.listed(Search(filter(None, (self.start, self.state)), self.exits))

    # Finding out where it stands

    @property
    def tests(self) -> Sequence[Test]:
        """Those whose results its states hold, if it is made of tests."""
        return ()

    def results(self, state: State) -> Sequence[Hashable]:
        """Of each of `tests`."""
        return [self.predict(state, test) for test in self.tests]

    def predict(self, state: State, test: Test) -> Hashable:
        return self.read(reduce(self.step, test.actions, state), test.sensor)

    def placings(self, answer: Callable[[Test], Hashable], silent: bool = False) -> list[State]:
        """States of which one is right, if any is, for a box that answers tests like this.

        A `silent` box shows nothing until it has moved.
        """
        return self._reachable()
