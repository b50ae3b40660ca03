"""Labelled examples drawn from a declared world."""

import random
from collections.abc import Callable, Hashable
from typing import Any

from ..core.budget import Budget, Progress, silent
from ..core.dynamics import State
from ..core.errors import InputError
from ..core.examples import Examples
from ..engines.agent import sampling
from .percepts import percept_of, readings_of
from .world import Condition, World

MAX_EXAMPLES = 100_000
_MOVES_PER_EXAMPLE = 2000


def sample(
    world: World,
    count: int,
    label: Any = None,
    seed: int = 0,
    *,
    timeout: float = 60.0,
    seen: set[Hashable] | None = None,
    progress: Progress = silent,
) -> Examples:
    """Distinct examples, half of them labelled true, many of them near misses.

    Calls that share one set as `seen` never give the same example twice.
    """
    if not 2 <= count <= MAX_EXAMPLES:
        raise InputError(f"a sample has from 2 to {MAX_EXAMPLES:,} examples, not {count:,}")
    percept = percept_of(world)
    seen = set() if seen is None else seen

    def view(state: State) -> Hashable:
        return tuple(world.read(state, sensor) for sensor in world.sensors)

    budget = Budget(moves=Budget.moves + count * _MOVES_PER_EXAMPLE, seconds=timeout)
    drawn = sampling.sample(
        world,
        count,
        _test(world, label),
        view,
        rng=random.Random(seed),
        budget=budget,
        progress=progress,
        seen=seen,
    )
    if drawn.stop != "filled":
        raise InputError(_shortfall(world, count, drawn, unseen=bool(seen)))
    seen.update(map(view, drawn.states))
    percepts = [percept(readings_of(world, state)) for state in drawn.states]
    return Examples.of(percepts, drawn.labels)


def _test(world: World, label: Any) -> Callable[[State], bool]:
    if isinstance(label, Condition):
        return world.test(label)
    if label is not None:
        percept = percept_of(world)
        return lambda state: bool(label.predict([percept(readings_of(world, state))])[0])
    if world.goal is None:
        raise InputError(f"the world `{world.name}` has no `goal`; give it one, or pass a label")
    return world.goal


def _shortfall(world: World, count: int, drawn: sampling.Sample, unseen: bool) -> str:
    if drawn.stop == "ambiguous":
        first, second = map(world.describe, drawn.states[-2:])
        hidden = ", ".join(f"`{name}`" for name in first if first[name] != second[name])
        return (
            f"the sensors of {world.name} do not settle the label: two states that look the same, "
            f"and differ in {hidden}, have different labels"
        )
    wanted = {"true": count // 2, "false": count - count // 2}
    found = {"true": sum(drawn.labels), "false": drawn.labels.count(False)}
    word = min(wanted, key=lambda each: found[each] - wanted[each])
    has = "it has only" if drawn.stop == "exhausted" else "the search ran out of budget with"
    return (
        f"cannot draw {count:,} distinct, balanced examples of {world.title}: {has} "
        f"{found[word]:,} {'unseen ' * unseen}with the label {word}, "
        f"and {wanted[word]:,} are needed"
    )
