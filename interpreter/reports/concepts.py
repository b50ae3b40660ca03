"""Pictures of concepts, and of the examples that they are learned from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.columns import to_values
from ..core.examples import Examples
from ..engines.induce.concept import Concept
from ..engines.induce.terms import Term
from .boards import value_picture
from .layout import Edge, Node, layered
from .svg import (
    BAD,
    GOOD,
    INK,
    MUTED,
    PAPER,
    Picture,
    clipped,
    column,
    label,
    picture,
    tag,
    wrapped,
)
from .values import written

MOST_EXAMPLES = 24


def operator_graph(concept: Concept, percepts: Sequence[Any] = ()) -> Picture:
    """Each part shows its value on the first percept, and holds those on the others unseen."""
    parts = concept.term.parts()
    explained = [concept.explain(percept) for percept in percepts]
    nodes = [Node(_part(part, explained, part == concept.term)) for part in parts]
    edges = [
        Edge(parts.index(argument), number)
        for number, part in enumerate(parts)
        for argument in dict.fromkeys(part.arguments)
    ]
    return layered(nodes, edges, "LR")


def _part(part: Term, explained: Sequence[Mapping[Term, Any]], is_root: bool) -> Picture:
    name = label(clipped(part.label), font_weight="bold")
    values = [_value(each[part]) for each in explained] or [label(part.sort, fill=MUTED)]
    width = max(each.width for each in (name, *values)) + 16
    inner = max(each.height for each in values)
    height = name.height + inner + 18
    frame = {"stroke": INK if is_root else MUTED, "stroke_width": 2.5 if is_root else 1}
    return picture(
        width,
        height,
        tag("rect", width=width, height=height, rx=7, fill=PAPER, **frame),
        name.around(width / 2, 6 + name.height / 2),
        *(
            value.around(
                width / 2,
                height - 8 - inner / 2,
                data_example=number,
                display="none" if number else None,
            )
            for number, value in enumerate(values)
        ),
    )


def _value(value: Any) -> Picture:
    if value is None:
        return label("no value", fill=MUTED)
    if isinstance(value, bool):
        return label(written(value), fill=GOOD if value else BAD, font_weight="bold")
    return value_picture(value, 96)


def wrong_rows(concept: Concept, examples: Examples) -> list[int]:
    return list(np.flatnonzero(concept.holds(examples.inputs) != examples.labels).tolist())


def some_of_each(examples: Examples, count: int) -> list[int]:
    """The first rows of each label, the positive ones first."""
    sides = np.flatnonzero(examples.labels), np.flatnonzero(~examples.labels)
    return [row for side in sides for row in side[:count].tolist()]


def readings(examples: Examples, row: int) -> dict[str, Any]:
    """As the operators see them, however they were given."""
    one = examples.take(np.array([row]))
    return {name: to_values(values)[0] for name, values in one.inputs.items()}


def example(examples: Examples, row: int, side: float = 96) -> Picture:
    """With its number, counted from 1, and its label."""
    shown = readings(examples, row)
    text, fill = ("positive", GOOD) if examples.labels[row] else ("negative", BAD)
    return column(
        [value_picture(shown, side), label(f"#{row + 1} {text}", fill=fill, font_size=11)]
    )


def gallery(examples: Examples, rows: Iterable[int]) -> Picture:
    return wrapped(example(examples, row) for row in list(rows)[:MOST_EXAMPLES])
