"""Labelled examples drawn from a declared world."""

from __future__ import annotations

import random
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from ...check.signatures import EXAMPLES, WORLD
from ...check.types import INT
from ...core.arguments import require, whole
from ...core.budget import Budget, Progress, silent
from ...core.dynamics import State
from ...core.errors import InputError
from ..options import GOAL, SEED, seconds
from . import call, in_experiment

if TYPE_CHECKING:
    from ...core.examples import Examples
    from ...engines.sampling.sampler import Sample
    from ..context import Context
    from ..goals import Goal
    from ..world import World

MAX_EXAMPLES = 100_000
_MOVES_PER_EXAMPLE = 2000
_SECONDS_PER_EXAMPLE = 0.02


@call(EXAMPLES, {"world": WORLD, "count": INT}, label=GOAL, seed=SEED, timeout=seconds())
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
    from ...core.examples import Examples
    from ...engines.sampling import sampler
    from ..goals import goal_test
    from ..percepts import percept_of, readings_of
    from ..world import World

    require(world, World, "a sample is drawn from a declared world")
    count = whole("count", count)
    if not 2 <= count <= MAX_EXAMPLES:
        raise InputError(f"a sample has from 2 to {MAX_EXAMPLES:,} examples, not {count:,}")
    percept, test = percept_of(world), goal_test(label, world, world)
    seen = set() if seen is None else seen

    def view(state: State) -> Hashable:
        return tuple(world.read(state, sensor) for sensor in world.sensors)

    timeout = timeout or Budget.seconds + count * _SECONDS_PER_EXAMPLE
    drawn = sampler.sample(
        world,
        count,
        lambda state: any(test([state])),
        view,
        rng=random.Random(seed),
        budget=Budget(moves=Budget.moves + count * _MOVES_PER_EXAMPLE, seconds=timeout),
        progress=progress,
        seen=seen,
    )
    if drawn.stop != "finished":
        raise InputError(_shortfall(world, count, drawn, unseen=bool(seen)))
    seen.update(map(view, drawn.states))
    percepts = [percept(readings_of(world, state)) for state in drawn.states]
    return Examples.of(percepts, drawn.labels)


def _shortfall(world: World, count: int, drawn: Sample, unseen: bool) -> str:
    if drawn.stop == "nondeterministic":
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
        else f"the search ran out of budget ({drawn.limit}) with {found['true']:,} true "
        f"and {found['false']:,} false"
    )
    return f"cannot draw {count:,} distinct, balanced examples of {world.title}: {cause}"


@in_experiment(sample)
def _(context: Context, world: World, count: int, **options: Any) -> Examples:
    examples = sample(world, count, seen=context.sampled, **options)
    context.labelled.append((examples, world, options.get("label")))
    return examples
