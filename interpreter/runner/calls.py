"""The calls of check/signatures.py. Each takes the run's context, then its arguments by name.

Engines are imported where they are used, so that a run loads only those that it needs.
"""

from __future__ import annotations

import copy
import random
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..api.program import Program
from ..api.world import Condition, World
from ..check.scope import Drawn
from ..core.budget import Progress
from ..core.environment import Environment
from ..core.errors import InputError
from ..diagnostics.source import Span
from ..runtime.box import Box

if TYPE_CHECKING:
    from ..api.agents import Agent, Exam
    from ..api.plans import Plan
    from ..core.examples import Examples
    from ..engines.automata.model import Model
    from ..engines.induce.concept import Concept
    from ..engines.induce.needs import Needs
    from ..prove.analysis import Analysis
    from ..prove.verdict import Verdict

WALK = 10_000


@dataclass
class Context:
    program: Program
    rng: random.Random
    progress: Progress
    span: Span = field(init=False)  # of the call that is running
    learned: list[tuple[Model, Any]] = field(default_factory=list)  # each with its box
    sampled: set[Any] = field(default_factory=set)  # so that a later sample is unseen
    labelled: list[tuple[Any, World, Condition | None]] = field(default_factory=list)

    def seed(self, given: int | None) -> int:
        return self.rng.getrandbits(32) if given is None else given

    def box_of(self, model: Model) -> Any:
        return next(box for each, box in self.learned if each is model)

    def label_of(self, subject: Any) -> list[tuple[World, Condition | None]]:
        """What a sample, or a concept learned from one, truly stands for: one item, or none."""
        return [(world, label) for each, world, label in self.labelled if each is subject][-1:]


def learn(context: Context, world: Any, seed: int | None = None, **options: Any) -> Model:
    from ..api import models

    seed = context.seed(seed)
    box = world.start(seed)
    model = models.learn(box, seed=seed, progress=context.progress, **options)
    context.learned.append((model, box))
    return model


def verify(context: Context, model: Model, world: Any, **options: Any) -> Verdict:
    """Against the world that it was learned from, a model's current values are checked too."""
    from ..api import proofs

    box = context.box_of(model)
    same = world.is_same(box.world) if isinstance(world, World) else world == box.world
    return proofs.verify(model, box if same else world, **options)


def analyse(context: Context, world: World, **options: Any) -> Analysis:
    from ..api import proofs

    return proofs.analyse(world, **options)


def sample(
    context: Context,
    world: World,
    count: int,
    label: Condition | None = None,
    seed: int | None = None,
) -> Examples:
    from ..api import samples

    examples = samples.sample(
        world, count, label, context.seed(seed), seen=context.sampled, progress=context.progress
    )
    context.labelled.append((examples, world, label))
    return examples


def induce(
    context: Context, examples: Examples, seed: int | None = None, **options: Any
) -> Concept:
    from ..api import concepts

    concept = concepts.induce(
        examples,
        seed=context.seed(seed),
        progress=context.progress,
        **options,
    )
    context.labelled += [(concept, *source) for source in context.label_of(examples)]
    return concept


def plan(
    context: Context, world: Any, goal: Any = None, seed: int | None = None, **limits: Any
) -> Plan:
    """A model's plan is tried on copies, so that it and its box stay where learning left them."""
    from ..api import plans
    from ..engines.automata.model import Model

    seed = context.seed(seed)
    if isinstance(world, Model):
        box = context.box_of(world)
        world, box = copy.copy(world), box.fork(seed) if isinstance(box, Box) else copy.copy(box)
    else:
        box = world.start(seed)
    name = box.world.name if isinstance(box, Box) else None
    truth = next((label for source, label in context.label_of(goal) if source.name == name), None)
    return plans.plan(world, goal, box=box, truth=truth, progress=context.progress, **limits)


def train(context: Context, world: World, seed: int | None = None, **options: Any) -> Agent:
    from ..api import agents

    agent = agents.train(world, seed=context.seed(seed), progress=context.progress, **options)
    if agent.concept is not None:
        context.labelled.append((agent.concept, world, options.get("goal")))
    return agent


def examine(context: Context, seed: int | None = None, **options: Any) -> Exam:
    from ..api import agents

    return agents.examine(seed=context.seed(seed), progress=context.progress, **options)


def needed(context: Context, seed: int | None = None, **options: Any) -> Needs:
    from ..api import needs

    return needs.needed(seed=context.seed(seed), progress=context.progress, **options)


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
