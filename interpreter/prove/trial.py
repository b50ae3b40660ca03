"""Following a box with a model, move by move."""

import itertools
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from ..core.budget import Allowance
from ..core.dynamics import State
from ..core.environment import Environment
from ..engines.automata.compare import compare
from ..engines.automata.protocol import UNKNOWN, Machine
from .verdict import Mismatch, misread
from .worlds import Moves

_NODES_A_MOVE = 100  # a long search buys more random moves, or searching takes most of the time


class _Blank:
    """A value of the model that is taken from the first reading that shows it."""

    reading: Hashable = UNKNOWN

    def filled(self, reading: Hashable) -> Hashable:
        if self.reading is UNKNOWN:
            self.reading = reading
        return self.reading


def _is_blank(value: Hashable) -> bool:
    return isinstance(value, _Blank) and value.reading is UNKNOWN


def _filled(state: State) -> State:
    if not isinstance(state, tuple):
        return state.reading if isinstance(state, _Blank) else state
    return getattr(state, "_make", tuple)(map(_filled, state))  # a named tuple stays one


class Follower:
    """Follows a box with those states of the model that have foreseen every reading so far."""

    def __init__(self, machine: Machine, states: Sequence[State]) -> None:
        self._machine = machine
        self.states = states
        self.moves: list[str] = []

    def follow(self, box: Environment, moves: Iterable[str]) -> Mismatch | None:
        what = self._compare(box)
        for action in () if what else moves:
            self.moves.append(action)
            box.act(action)
            self.states = [*dict.fromkeys([self._machine.step(s, action) for s in self.states])]
            if what := self._compare(box):
                break
        return Mismatch(tuple(self.moves), what) if what else None

    def homing(self) -> Iterator[str]:
        """Moves that, as they are followed, show where the box stands: a homing sequence."""
        machine = self._machine
        for _ in machine.tests:  # each test that is run fills a blank
            tests = zip(machine.tests, machine.results(self.states[0]), strict=True)
            yield from next((test.actions for test, value in tests if _is_blank(value)), ())
        while len(self.states) > 1:
            pair = [machine.at(_filled(state)) for state in self.states[:2]]
            if difference := compare(pair[0], pair[1], "here"):
                yield from difference.actions
            else:
                self.states = [self.states[0], *self.states[2:]]

    def settled(self) -> State:
        """The first of its states, with the readings that filled its blanks."""
        return _filled(self.states[0])

    def _compare(self, box: Environment) -> str | None:
        for sensor in self._machine.sensors:
            actual = box.sense(sensor)
            said = [self._machine.read(state, sensor) for state in self.states]
            said = [each.filled(actual) if isinstance(each, _Blank) else each for each in said]
            if actual not in said:
                return misread(sensor, said[0], actual)
            if len(said) > 1:
                self.states = [s for s, x in zip(self.states, said, strict=True) if x == actual]
        return None


def aimed_moves(follower: Follower, machine: Machine, rng: random.Random) -> Iterator[str]:
    """Random moves, mixed with words that get to the far parts of the model."""
    while True:
        yield from rng.choices(machine.actions, k=rng.randint(1, 8))
        if machine.tests:
            yield from rng.choice(machine.tests).actions
        else:
            wanted = rng.randint(1, max(machine.size.values()))
            ways = list(itertools.islice(machine.ways(follower.states[0]), wanted))
            yield from (ways[-1] if len(ways) == wanted else rng.choice(ways))[1]
            yield from rng.choices(machine.actions, k=len(ways) // _NODES_A_MOVE)


def until(allowance: Allowance, moves: Iterable[str], most: int) -> Iterator[str]:
    return itertools.takewhile(lambda _: allowance.seconds_left, itertools.islice(moves, most))


def shortened(
    found: Mismatch, replay: Callable[[Moves], Mismatch | None], allowance: Allowance
) -> Mismatch:
    """Drops stretches of moves for as long as the model is still wrong."""
    width = len(found.moves) // 2
    while width and allowance.seconds_left:
        at = 0
        while at < len(found.moves) and allowance.seconds_left:
            shorter = replay(found.moves[:at] + found.moves[at + width :])
            found, at = (shorter, at) if shorter else (found, at + width)
        width //= 2
    return found


def any_state(machine: Machine) -> list[State]:
    return machine.placings(lambda test: _Blank())
