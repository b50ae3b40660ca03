"""The calls of check/signatures.py. Each takes the run's context, then its arguments by name.

Engines are imported where they are used, so that a run loads only those that it needs.
"""

from __future__ import annotations

import copy
import random
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..check.scope import Drawn
from ..core.budget import Progress
from ..core.environment import Environment
from ..core.errors import InputError
from ..diagnostics.source import Span
from ..runtime.box import Box
from .program import Program
from .world import Condition, World

if TYPE_CHECKING:
    from ..core.examples import Examples
    from ..engines.automata.model import Model
    from ..engines.induce.concept import Concept

WALK = 10_000


@dataclass
class Context:
    program: Program
    rng: random.Random
    progress: Progress
    span: Span = field(init=False)  # of the call that is running
    learned: list[tuple[Model, Any]] = field(default_factory=list)  # each with its box
    sampled: set[Any] = field(default_factory=set)  # so that a later sample is unseen

    def seed(self, given: int | None) -> int:
        return self.rng.getrandbits(32) if given is None else given

    def box_of(self, model: Model) -> Any:
        return next(box for each, box in self.learned if each is model)


def learn(context: Context, world: Any, seed: int | None = None, **options: Any) -> Model:
    from . import models

    seed = context.seed(seed)
    box = world.start(seed)
    model = models.learn(box, seed=seed, progress=context.progress, **options)
    context.learned.append((model, box))
    return model


def sample(
    context: Context,
    world: World,
    count: int,
    label: Condition | None = None,
    seed: int | None = None,
) -> Examples:
    from . import samples

    return samples.sample(world, count, label, context.seed(seed), seen=context.sampled)


def induce(
    context: Context, examples: Examples, seed: int | None = None, **options: Any
) -> Concept:
    from . import concepts

    return concepts.induce(
        examples.percepts,
        examples.labels,
        seed=context.seed(seed),
        progress=context.progress,
        **options,
    )


def accuracy(context: Context, of: Any, on: Any, moves: int = WALK) -> float:
    """The share of right answers: a concept's on examples, or a model's on a fresh walk."""
    from ..engines.automata.model import Model

    if isinstance(of, Model) != isinstance(on, World):
        raise InputError("a concept is scored on examples, and a model on its world")
    if not isinstance(of, Model):
        return float(of.accuracy(on))
    box = context.box_of(of)
    if not isinstance(box, Box) or not on.is_same(box.world):
        raise InputError("a model is scored on the world that it was learned from")
    return _share_foreseen(copy.copy(of), box.fork(context.seed(None)), moves, context.rng)


def _share_foreseen(model: Model, box: Environment, moves: int, rng: random.Random) -> float:
    if moves < 1 or not box.sensors:
        raise InputError("a walk needs at least one move and one sensor")
    right = 0
    for action in rng.choices(box.actions, k=moves):
        box.act(action)
        model.act(action)
        right += sum(model.sense(sensor) == box.sense(sensor) for sensor in box.sensors)
    return right / (moves * len(box.sensors))


def drawn(examples: Drawn) -> Examples:
    from ..core.examples import Examples

    return Examples.of(examples.grids, examples.labels)
