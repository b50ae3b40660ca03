"""What the calls of one run of an experiment share."""

import random
from dataclasses import dataclass, field
from typing import Any

from ..core.budget import Progress
from .world import Condition, World


@dataclass
class Context:
    rng: random.Random
    progress: Progress
    learned: list[tuple[Any, Any]] = field(default_factory=list)  # each model with its box
    sampled: set[Any] = field(default_factory=set)  # so that a later sample is unseen
    labelled: list[tuple[Any, World, Condition | None]] = field(default_factory=list)

    def seed(self) -> int:
        return self.rng.getrandbits(32)

    def box_of(self, model: object) -> Any:
        """None for a model that was loaded."""
        return next((box for each, box in self.learned if each is model), None)

    def label_of(self, subject: Any) -> list[tuple[World, Condition | None]]:
        """What a sample, or a concept learned from one, truly stands for: one item, or none."""
        return [(world, label) for each, world, label in self.labelled if each is subject][-1:]
