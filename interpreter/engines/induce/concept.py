"""A learned concept: an expression that judges one percept at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ...core.arguments import require, require_fit_for_json
from ...core.boards import Bools
from ...core.columns import to_values
from ...core.drawable import Drawable
from ...core.errors import InputError
from ...core.examples import Examples, Inputs, Percept, board_words, read_inputs, take_inputs
from ...core.files import FilePath
from ...core.operators import sort_of
from ...core.stops import Limit, Stop
from .terms import FALSE, TRUE, Evaluator, Term

_SPLIT_WORDS = 2**16  # percepts are judged in batches, since large boards split into many

FITTING = ("solved", "unsure")
Cause = Literal["examples", "operators", "budget"]


@dataclass(frozen=True)
class Concept(Drawable):
    """Unless `stop` is "solved", `term` is only a guess, and `account` says why."""

    term: Term
    stop: Stop
    library: str  # the name of the operator table
    smallest: bool = False  # proved: no concept with fewer operators fits
    disagreements: tuple[int, ...] = ()  # training examples, counted from 0
    alternatives: tuple[Term, ...] = ()  # other terms that fit, best first
    warnings: tuple[str, ...] = ()  # about the library
    account: str = ""
    cause: Cause | None = None
    candidates: int = 0
    luck: float | None = None  # the chance that a fit is luck; None if it was not weighed
    more_examples: int = 0  # about how many would settle an unsure fit
    limit: Limit | None = None  # that ended the search before it was solved

    def __str__(self) -> str:
        return str(self.term)

    def __repr__(self) -> str:
        return f"<Concept {self} ({self.stop})>"

    @property
    def fits(self) -> bool:
        """The search ended with a concept that gives the labels, whether or not by luck."""
        return self.stop in FITTING

    @property
    def size(self) -> int:
        return self.term.size

    @property
    def depth(self) -> int:
        return self.term.depth

    @property
    def synonyms(self) -> list[str]:
        return [str(term) for term in self.alternatives]

    def predict(self, percepts: Iterable[Percept] | Examples) -> list[bool]:
        """The verdict on each percept. It is false where an operator has no value."""
        if isinstance(percepts, list | tuple | np.ndarray) and not len(percepts):
            return []
        return list(self.holds(_inputs(percepts)).tolist())

    def holds(self, inputs: Inputs) -> Bools:
        rows = len(next(iter(inputs.values())))
        step = max(_SPLIT_WORDS // max(board_words(inputs), 1) ** 2, 1)
        parts = (take_inputs(inputs, slice(row, row + step)) for row in range(0, rows, step))
        return np.concatenate([self._evaluator(part).holds(self.term) for part in parts])

    def accuracy(self, examples: Examples) -> float:
        require(examples, Examples, "accuracy takes Examples, such as Examples.of(grids, labels)")
        return float(np.mean(self.holds(examples.inputs) == examples.labels))

    def explain(self, percept: Percept) -> dict[Term, Any]:
        """The value of each of `term.parts()` on one percept; None where it has none."""
        evaluator = self._evaluator(read_inputs([percept]))
        values = {part: evaluator.value(part) for part in self.term.parts()}
        return {
            part: to_values(value.column)[0] if value.defined is None or value.defined[0] else None
            for part, value in values.items()
        }

    def save(self, path: FilePath) -> None:
        from .saved import save_concept

        require_fit_for_json(path)
        save_concept(self, path)

    def _evaluator(self, inputs: Inputs) -> Evaluator:
        given = {name: sort_of(column) for name, column in inputs.items()}
        for part in self.term.parts():
            if (
                not part.operator
                and part not in (FALSE, TRUE)
                and given.get(part.name) != part.sort
            ):
                shown = ", ".join(f"{name}: {sort}" for name, sort in given.items())
                raise InputError(
                    f"the concept reads {part.name}: {part.sort}, but the examples have {shown}"
                )
        return Evaluator(inputs)


def _inputs(percepts: Iterable[Percept] | Examples) -> Inputs:
    return percepts.inputs if isinstance(percepts, Examples) else read_inputs(percepts)
