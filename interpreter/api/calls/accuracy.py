"""The share of right answers. Only experiments have this call."""

from __future__ import annotations

import copy
import random
from typing import TYPE_CHECKING, Any

from ...check.signatures import BOX, CONCEPT, EXAMPLES, MODEL, WORLD
from ...check.types import FLOAT
from ...core.environment import Environment
from ...core.errors import InputError
from ..options import whole
from . import call

if TYPE_CHECKING:
    from ..context import Context


@call(FLOAT, {"of": (CONCEPT, MODEL), "on": (EXAMPLES, WORLD, BOX)}, moves=whole(None))
def accuracy(context: Context, of: Any, on: Any, moves: int = 10_000) -> float:
    """The share of right answers: a concept's on examples, or a model's on a fresh walk.

    With chance, from a log or on a DOT file, it is 1 less the model's distance.
    """
    from ...core.examples import Examples
    from ...engines.automata.model import Model
    from ...runtime.box import Box
    from ..distances import distance_to
    from ..world import World

    if isinstance(of, Model) == isinstance(on, Examples):
        raise InputError("a concept is scored on examples, and a model on its world")
    if not isinstance(of, Model):
        return float(of.accuracy(on))
    if of.method == "log" or not isinstance(on, World):
        return 1 - distance_to(of, on)
    box = context.box_of(of)
    if not isinstance(box, Box) or not on.is_same(box.world):
        raise InputError("a model is scored on the world that it was learned from")
    if not of.machine.deterministic:
        return 1 - distance_to(of, box)
    return _share_foreseen(copy.copy(of), box.fork(context.seed()), moves, context.rng)


def _share_foreseen(model: Environment, box: Environment, moves: int, rng: random.Random) -> float:
    if moves < 1 or not box.sensors:
        raise InputError("a walk needs at least one move and one sensor")
    right = 0
    for action in rng.choices(box.actions, k=moves):
        box.act(action)
        model.act(action)
        right += sum(model.sense(sensor) == box.sense(sensor) for sensor in box.sensors)
    return right / (moves * len(box.sensors))
