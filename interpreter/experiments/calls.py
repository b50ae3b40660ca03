"""The calls of check/signatures.py. Each takes the run's context, then its arguments by name.

Engines are imported where they are used, so that a run loads only those that it needs.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..check.scope import Drawn
from ..core.budget import Progress
from ..diagnostics.source import Span
from .program import Program

if TYPE_CHECKING:
    from ..core.examples import Examples
    from ..engines.automata.model import Model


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


def drawn(examples: Drawn) -> Examples:
    from ..core.examples import Examples

    return Examples.of(examples.grids, examples.labels)
