"""What proofs need of a world, and concrete runs in it."""

import itertools
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol, cast, runtime_checkable

from ..check import ir as form
from ..core.budget import TooHardError
from ..core.dynamics import Declared, Dynamics, Outcome, State
from ..core.errors import RunError
from ..engines.automata.machine import Arrival, StateMachine
from .effort import check_time

_MOST_OUTCOMES = 20_000
_MOST_MOVES_SHOWN = 40
_MOST_ENTRIES = 50_000_000  # in all the states that a search holds: some 400 MB

Moves = tuple[str, ...]


@runtime_checkable
class World(Declared, Protocol):
    @property
    def ir(self) -> form.World: ...

    @property
    def goal(self) -> Callable[[State], bool] | None: ...

    def outcomes(
        self, state: State, action: str, heed: Callable[[int, object], None] = ..., /
    ) -> list[Outcome]: ...

    def describe(self, state: State, /) -> dict[str, Hashable]: ...


class Run(NamedTuple):
    start: State
    moves: Moves


def is_stochastic(world: Dynamics) -> bool:
    return getattr(world, "stochastic", False)


def is_silent(system: Dynamics, state: State) -> bool:
    """Whether it is a Mealy machine before its first move: it shows None, as no move does."""
    if not isinstance(state, Arrival) or state.output != (None,):
        return False
    rows = cast(StateMachine, getattr(system, "machine", system)).transitions
    return not any(arrival and arrival.output == (None,) for row in rows for arrival in row)


def results(world: World, state: State, action: str) -> list[tuple[State, float]]:
    """Every state and reward that one move can give."""

    def heed(count: int, sample: object) -> None:
        check_time()
        if count > _MOST_OUTCOMES:
            raise TooHardError(f"`{action}` has more than {_MOST_OUTCOMES:,} outcomes", "states")

    check_time()
    return [(after, reward) for _, after, reward in world.outcomes(state, action, heed)]


def successors(world: Dynamics) -> Callable[[State, str], Sequence[State]]:
    if is_stochastic(world) and isinstance(world, World):
        return lambda state, action: [after for after, _ in results(world, state, action)]
    return lambda state, action: (world.step(state, action),)


def stepper(world: Dynamics, rng: random.Random) -> Callable[[State, str], State]:
    if is_stochastic(world) and isinstance(world, World):
        return lambda state, action: world.transition(state, action, rng.choice)[0]
    return world.step


def wander(world: World, starts: Sequence[State], rng: random.Random) -> Iterator[State]:
    """Reachable states without end, from walks of all lengths. A move that fails is not made."""
    step = stepper(world, rng)
    for start, length in zip(itertools.cycle(starts), itertools.cycle((1, 2, 4, 8, 16))):
        state = start
        for _ in range(length):
            yield state
            for action in rng.choices(world.actions, k=rng.randint(1, 4 * length)):
                check_time()
                try:
                    state = step(state, action)
                except RunError:
                    break


def spelt(moves: Sequence[str]) -> str:
    """When something happens, as in "after left flip"."""
    if len(moves) > _MOST_MOVES_SHOWN:
        return f"after {len(moves):,} moves that end in {' '.join(moves[-_MOST_MOVES_SHOWN:])}"
    return f"after {' '.join(moves)}" if moves else "before any move"


def described(world: World, state: State) -> str:
    text = ", ".join(f"{name} = {value}" for name, value in world.describe(state).items())
    return text if len(text) <= 200 else f"{text[:197]}..."


def chooses(block: form.Block) -> bool:
    return any(isinstance(node, form.Choose) for node in form.walk(*block))


def can_fail(*nodes: form.Expr | form.Stmt) -> bool:
    return any(isinstance(node, form.Fail) for node in form.walk(*nodes))


def affordable(count: int, sample: object) -> int:
    """So many states, or fewer if they are as large as the sample and would fill the memory."""
    return min(count, _MOST_ENTRIES // _entries(sample))


def _entries(value: object) -> int:
    if isinstance(value, tuple):
        return 1 + sum(map(_entries, value))
    return 1 + value.bit_length() // 64 if isinstance(value, int) else 1
