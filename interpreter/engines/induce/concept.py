"""A learned concept: an expression that labels one percept at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import isqrt
from operator import eq
from typing import Any, Literal

import numpy as np

from ...core.arguments import require, require_fit_for_json
from ...core.boards import Bools, Frame
from ...core.columns import Column, Lists, to_values
from ...core.drawable import Drawable
from ...core.errors import InputError
from ...core.examples import (
    GRID,
    MAX_CELLS,
    MAX_SYMBOLS,
    MISSING,
    Examples,
    Inputs,
    Percept,
    Rows,
    as_names,
    board_words,
    frame_of,
    in_frame,
    plain_values,
    read_inputs,
    take_inputs,
)
from ...core.files import FilePath
from ...core.objects import Declared
from ...core.operators import BOOL, FLOAT, INT, MAP, TEXT, is_list, list_of, sort_of
from ...core.stops import Limit, Stop
from .terms import Evaluator, Term

_SPLIT_WORDS = 2**16  # percepts are judged in batches, since large boards split into many
_LONGEST_SIDE = isqrt(MAX_CELLS)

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
    rows: Rows = "lists"  # how the labels were written, if they are maps
    held_back: float | None = None  # the accuracy of a second search, on examples kept from it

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

    @property
    def reads_sensors(self) -> bool:
        """Rather than one grid."""
        return any(
            not p.operator and not p.is_literal and p.name != GRID for p in self.term.parts()
        )

    def predict(self, percepts: Iterable[Percept] | Examples) -> list[Any]:
        """The label of each percept, a grid as a list of rows.

        Where an operator has no value, a truth is false and any other label is None.
        """
        if isinstance(percepts, list | tuple | np.ndarray) and not len(percepts):
            return []
        return self.answers(_inputs(percepts))

    def answers(self, inputs: Inputs) -> list[Any]:
        if self.term.sort == BOOL:
            return list(self.holds(inputs).tolist())
        return [label for part in self._batches(inputs) for label in self._labels(part)]

    def _labels(self, inputs: Inputs) -> list[Any]:
        value = self._roomy(inputs).value(self.term)
        labels = plain_values(value.column, self.rows)
        return (
            labels
            if value.defined is None
            else [
                label if known else None for label, known in zip(labels, value.defined, strict=True)
            ]
        )

    def holds(self, inputs: Inputs) -> Bools:
        if self.term.sort != BOOL:
            raise InputError(f"the concept gives {self.term.sort}, where a truth value is needed")
        parts = self._batches(inputs)
        return np.concatenate([self._evaluator(part).holds(self.term) for part in parts])

    def agrees(self, examples: Examples) -> Bools:
        """Whether it gives each label, in every cell."""
        require(examples, Examples, "accuracy takes Examples, such as Examples.of(grids, labels)")
        if examples.sort != self.term.sort and {examples.sort, self.term.sort} != {BOOL, INT}:
            raise InputError(
                f"the concept gives {self.term.sort}, but the labels are {examples.sort}"
            )
        listed = replace(self, rows="lists").answers(examples.inputs)
        return np.array(list(map(eq, listed, plain_values(examples.labels, "lists"))))

    def accuracy(self, examples: Examples) -> float:
        return float(np.mean(self.agrees(examples)))

    def explain(self, percept: Percept) -> dict[Term, Any]:
        """The value of each of `term.parts()` on one percept; None where it has none."""
        evaluator = self._roomy(read_inputs([percept]))
        values = {part: evaluator.value(part) for part in self.term.parts()}
        return {
            part: to_values(value.column)[0] if value.defined is None or value.defined[0] else None
            for part, value in values.items()
        }

    def save(self, path: FilePath) -> None:
        from .saved import save_concept

        require_fit_for_json(path)
        save_concept(self, path)

    def _batches(self, inputs: Inputs) -> Iterator[Inputs]:
        rows = len(next(iter(inputs.values())))
        step = max(_SPLIT_WORDS // max(board_words(inputs), 1) ** 2, 1)
        names = (inputs.get(part.name) for part in self.term.parts() if part.sort == MAP)
        if any(isinstance(column, np.ndarray) for column in names):
            step = MAX_SYMBOLS  # each different name will take a plane
        return (take_inputs(inputs, slice(row, row + step)) for row in range(0, rows, step))

    def _evaluator(self, inputs: Inputs) -> Evaluator:
        parts = self.term.parts()
        records = {list_of(r.name): r for p in parts if p.operator for r in p.operator.records}
        read = (part for part in parts if not part.operator and not part.is_literal)
        return Evaluator(
            {**inputs, **{p.name: _column(p, inputs, records.get(p.sort)) for p in read}}
        )

    def _roomy(self, inputs: Inputs) -> Evaluator:
        """A map that is made may need a larger frame than the percepts do."""
        evaluator, side = self._evaluator(inputs), max(frame_of(inputs))
        makes_maps = any(part.operator and part.sort == MAP for part in self.term.parts())
        while (
            makes_maps
            and side <= 2 * _LONGEST_SIDE
            and evaluator.value(self.term).defined is not None
        ):
            frame = Frame(*(max(min(side, _LONGEST_SIDE), old) for old in frame_of(inputs)))
            evaluator, side = self._evaluator(in_frame(inputs, frame)), 2 * side
        return evaluator


def _column(part: Term, inputs: Inputs, record: Declared | None) -> Column:
    """Other rows may show less than the examples did, or more: no fraction, no word, or a gap."""
    column = inputs.get(part.name)
    if column is not None and sort_of(column) == part.sort:
        return column
    if isinstance(column, Lists) and is_list(part.sort):
        return column.holding(column.items.read_as(record)) if record else column
    if isinstance(column, np.ndarray) and part.sort == MAP:
        return as_names(np.array(list(map(_name, column.tolist()))), frame_of(inputs))
    if isinstance(column, np.ndarray) and sort_of(column) != TEXT:
        if part.sort == FLOAT:
            return column.astype(float)
        if part.sort == INT and sort_of(column) == FLOAT:  # gaps and fractions compare as floats
            return column.astype(np.int64) if (column == np.floor(column)).all() else column
        if part.sort == BOOL and sort_of(column) == FLOAT and not (column * (column - 1) > 0).any():
            return column == 1
    shown = ", ".join(f"{name}: {sort_of(column)}" for name, column in inputs.items())
    raise InputError(f"the concept reads {part.name}: {part.sort}, but the examples have {shown}")


def _name(reading: str | float) -> str:
    if isinstance(reading, float):
        return MISSING if np.isnan(reading) else f"{reading:.15g}"
    return str(reading)


def _inputs(percepts: Iterable[Percept] | Examples) -> Inputs:
    return percepts.inputs if isinstance(percepts, Examples) else read_inputs(percepts)
