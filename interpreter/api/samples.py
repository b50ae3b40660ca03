"""Labelled examples drawn from a declared world."""

import random
from collections.abc import Hashable
from dataclasses import replace

from ..core.arguments import require, whole
from ..core.budget import Budget, Progress, silent
from ..core.dynamics import State
from ..core.errors import InputError
from ..core.examples import Examples
from ..engines.sampling import sampler
from .goals import Goal, goal_test
from .percepts import percept_of, readings_of
from .plans import search_budget
from .world import World

MAX_EXAMPLES = 100_000
_MOVES_PER_EXAMPLE = 2000
_SECONDS_PER_EXAMPLE = 0.02


def sample(
    world: World,
    count: int,
    label: Goal = None,
    seed: int = 0,
    *,
    timeout: float | None = None,
    seen: set[Hashable] | None = None,
    progress: Progress = silent,
) -> Examples:
    """Distinct examples, half of them labelled true, many of them near misses.

    Calls that share one set as `seen` never give the same example twice.
    """
    require(world, World, "a sample is drawn from a declared world")
    count = whole("count", count)
    if not 2 <= count <= MAX_EXAMPLES:
        raise InputError(f"a sample has from 2 to {MAX_EXAMPLES:,} examples, not {count:,}")
    percept, test = percept_of(world), goal_test(label, world, world)
    seen = set() if seen is None else seen

    def view(state: State) -> Hashable:
        return tuple(world.read(state, sensor) for sensor in world.sensors)

    seconds = Budget.seconds + count * _SECONDS_PER_EXAMPLE if timeout is None else timeout
    budget = replace(search_budget(None, seconds), moves=Budget.moves + count * _MOVES_PER_EXAMPLE)
    drawn = sampler.sample(
        world,
        count,
        lambda state: any(test([state])),
        view,
        rng=random.Random(whole("seed", seed)),
        budget=budget,
        progress=progress,
        seen=seen,
    )
    if drawn.stop != "filled":
        raise InputError(_shortfall(world, count, drawn, unseen=bool(seen)))
    seen.update(map(view, drawn.states))
    percepts = [percept(readings_of(world, state)) for state in drawn.states]
    return Examples.of(percepts, drawn.labels)


def _shortfall(world: World, count: int, drawn: sampler.Sample, unseen: bool) -> str:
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
    cause = (
        f"it has only {found[word]:,} {'unseen ' * unseen}with the label {word}, "
        f"and {wanted[word]:,} are needed"
        if drawn.stop == "exhausted"
        else f"the search ran out of budget with {found['true']:,} true "
        f"and {found['false']:,} false"
    )
    return f"cannot draw {count:,} distinct, balanced examples of {world.title}: {cause}"
