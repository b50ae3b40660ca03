"""Testing a model on random moves. That can refute it, and never proves it."""

import itertools
import random
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ..core.dynamics import State
from ..core.environment import Environment
from ..engines.automata.graph import UNKNOWN, UpdateGraph
from ..engines.automata.machine import Arrival, StateMachine
from .effort import Clock
from .verdict import Mismatch, Verdict, misread
from .worlds import Moves

Machine = UpdateGraph | StateMachine

_BOX_MOVES = 20_000


class _Blank:
    """A value of the model that is taken from the first reading that shows it."""

    reading: Hashable = UNKNOWN

    def filled(self, reading: Hashable) -> Hashable:
        if self.reading is UNKNOWN:
            self.reading = reading
        return self.reading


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
        if isinstance(machine, UpdateGraph):
            yield from rng.choice(machine.tests).actions
        else:
            yield from _to_any_node(machine, follower.states[0].node, rng)


def _to_any_node(machine: StateMachine, origin: int, rng: random.Random) -> Moves:
    """The shortest way to a random node among those that can be reached."""
    wanted, ways = rng.randrange(machine.states), {origin: Moves()}
    for node in (queue := [origin]):
        if wanted in ways:
            return ways[wanted]
        for action, arrival in zip(machine.actions, machine.transitions[node], strict=True):
            if arrival and arrival.node not in ways:
                ways[arrival.node] = (*ways[node], action)
                queue.append(arrival.node)
    return ways[rng.choice(queue)]


def until(clock: Clock, moves: Iterable[str], most: int) -> Iterator[str]:
    return itertools.takewhile(lambda _: clock.left, itertools.islice(moves, most))


def try_on_box(
    machine: Machine, box: Environment, anywhere: bool, clock: Clock, rng: random.Random
) -> tuple[Verdict, State]:
    """Moves the box. Also gives the state to which those moves take the model."""
    follower = Follower(machine, _any_state(machine) if anywhere else [machine.state])
    found = follower.follow(box, until(clock, aimed_moves(follower, machine, rng), _BOX_MOVES))
    count, state = len(follower.moves), machine.state if anywhere else follower.states[0]
    if found is None:
        account = (
            f"every reading was right over {count:,} random moves. A black box cannot be proved"
        )
        return Verdict("tested", account, tested_moves=count), state
    place = "wherever the model stood" if anywhere else "from where the box stood"
    return Verdict("refuted", f"{place}, {found}", found.moves), state


def _any_state(machine: Machine) -> list[State]:
    if isinstance(machine, UpdateGraph):
        return [tuple(_Blank() for _ in machine.state)]
    blanks = tuple(_Blank() for _ in machine.sensors)
    return [Arrival(node, blanks) for node in range(machine.states)]
