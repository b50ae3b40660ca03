"""Whether an answer rests on state that the sensors do not show."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

from ..core.dynamics import State
from ..core.errors import RunError
from ..runtime.box import Box
from .percepts import readings_of
from .world import World

_MOST_STARTS = 200
_MOST_STEPS = 200_000  # in all, to bring those starts to where the box stands


def unshown(world: World) -> bool:
    """Whether some variable is not itself a sensor. The sensors may still tell it."""
    return bool({*world.ir.state} - {*world.ir.sensors.values(), world.ir.stopped})


def differing(world: World, one: State, other: State) -> str:
    triples = zip(world.ir.state, one, other, strict=True)
    return ", ".join(f"`{var.name}`" for var, a, b in triples if a != b)


def plan_note(box: Box[World], actions: Sequence[str], test: Callable[[list[State]], Any]) -> str:
    """Says so if it finds a start that has looked the same so far, and from which the plan fails.

    The box stands where the plan begins.
    """
    world, origin = box.world, box.fork(0)
    origin.reset()

    def past(start: State) -> Iterator[object]:
        states = itertools.accumulate(box.moves, world.step, initial=start)
        return (readings_of(world, state) for state in states)

    count = min(_MOST_STARTS, 2 + _MOST_STEPS // (1 + len(box.moves) + len(actions)))
    for start in _rivals(world, origin.state, count) if unshown(world) else ():
        with contextlib.suppress(RunError):
            if all(a == b for a, b in zip(past(start), past(origin.state), strict=True)):
                end = reduce(world.step, [*box.moves, *actions], start)
                if not any(test([end])):
                    names = differing(world, start, origin.state)
                    return (
                        f"the plan uses {names}, which the sensors do not show: "
                        "it fails from another start that looks the same"
                    )
    return ""


def _rivals(world: World, own: State, count: int) -> Iterator[State]:
    """This start, but for variables that one other draw can change without a sensor showing it."""
    rng = random.Random(0)
    draws: dict[int, float] = defaultdict(rng.random)

    def start() -> State:
        turns = itertools.count()
        return world.initial(lambda options: options[int(draws[next(turns)] * len(options))])

    with contextlib.suppress(RunError):
        old = start()
        for _ in range(min(count, _MOST_STEPS // len(draws)) if draws else 0):
            draws[rng.randrange(len(draws))] = rng.random()
            new = start()
            if new != old and readings_of(world, new) == readings_of(world, old):
                yield tuple(c if a == b else b for a, b, c in zip(old, new, own, strict=True))
            old = new
