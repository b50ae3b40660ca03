"""The distance between a model and a world, a DOT file, a box or another model."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any

from ..core.budget import Allowance, BudgetSpentError
from ..core.dynamics import State
from ..core.environment import Environment, Resettable
from ..core.errors import InputError
from ..engines.automata.compare import output_text, placed, require_same_names
from ..engines.automata.distance import (
    WALK,
    Distance,
    Side,
    Tally,
    distance,
    require_alike,
    side_of,
)
from ..engines.automata.model import Model
from ..engines.automata.protocol import Machine
from ..engines.automata.stochastic import Stochastic
from ..interop.dot.reading import DotBox, DotMachine
from ..prove.verdict import Verdict
from ..runtime.box import Box
from .world import World

_MOST_STARTS = 1000
_FRESH_MOVES = 30_000
_SLACK = 0.02  # a model is refuted by a distance above this, and above thrice its own estimate


def has_chance(model: Any, world: Any) -> bool:
    """Whether a distance is the answer. A declared world with chance refutes an exact model."""
    dot = world.world if isinstance(world, DotBox) else world
    by_chance = isinstance(dot, DotMachine) and dot.stochastic
    return by_chance or isinstance(placed(model), Stochastic)


def distance_to(model: Any, world: Any, tick: Callable[[], Any] = lambda: None) -> Distance:
    """From the start if the model has one, and else from where the box stands."""
    machine: Machine = placed(model)
    box, world = (world, world.world) if isinstance(world, Box | DotBox) else (None, world)
    as_text = isinstance(world, DotMachine)
    require_alike(machine, world, as_text, "model", "world")
    if box and machine.start is None:
        starts = [box.state]
    else:
        starts = [world.state] if as_text else _starts(world, box)

    def read(state: State) -> Hashable:
        values = tuple(
            world.read(state, sensor) for sensor in (world if as_text else machine).sensors
        )
        return output_text(world.sensors, values) if as_text else values

    mine = side_of(machine.at(machine.start or machine.state), as_text, machine.sensors)
    return distance(mine, Side(world, read, Counter(starts)), tick)


def _starts(world: World, box: Any) -> list[State]:
    if box:
        afresh = box.fork(0)
        afresh.reset()
        return [afresh.state]
    starts = set(islice(world.starts(), _MOST_STARTS))
    if len(starts) > 1:
        raise InputError(
            "the world has several starts; give the box that the model was learned from"
        )
    return list(starts)


def measured(
    model: Any, world: Any, allowance: Allowance, check: int | None, rng: random.Random
) -> Verdict:
    """A model with chance is never proved: it is near enough, or it is refuted."""
    try:
        if isinstance(world, World | DotMachine) or type(world) in (Box, DotBox):
            error, moves = distance_to(model, world, allowance.check), 0
            how = "exactly" if error.exact else "by a sample of them"
        else:
            moves = max(check or _FRESH_MOVES, WALK)
            error, how = _on_fresh_runs(model, world, moves, rng), f"at least, by {moves:,} moves"
    except BudgetSpentError as spent:
        account = "the time ran out before the distance was known"
        return Verdict("inconclusive", account, stop="budget", limit=spent.limit)
    account = f"the distance is {error:.3g} ({how}), as a mean over walks of {WALK} moves"
    claimed = 3 * (getattr(model, "error", None) or 0)
    far = error > (0 if placed(model).deterministic else max(_SLACK, min(claimed, 0.1)))
    return Verdict("refuted" if far else "tested", account, tested_moves=moves, error=float(error))


def _on_fresh_runs(model: Any, box: Environment, moves: int, rng: random.Random) -> Distance:
    machine: Machine = placed(model)
    require_same_names(machine, box, "model", "world")
    rng = random.Random(rng.random())  # never in step with a box of the same seed
    reset = box.reset if machine.start and isinstance(box, Resettable) else None
    tally = Tally(machine.at(machine.start) if reset else machine)

    def step(action: str) -> tuple[str, tuple[Hashable, ...]]:
        box.act(action)
        return action, tuple(map(box.sense, machine.sensors))

    for length in [WALK] * (moves // WALK) if reset else [moves]:
        if reset:
            reset()
        belief = tally.add(map(step, rng.choices(machine.actions, k=length)))
    if reset:
        reset()
    if isinstance(model, Model) and (reset or belief):
        model.state = machine.start if reset else max(belief, key=lambda pair: pair[1])[0]
    return Distance(tally.error)
