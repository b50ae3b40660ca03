"""Pictures of concepts, and of the examples that they are learned from."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.columns import take, to_values
from ..core.examples import Examples
from ..core.operators import BOOL, GRIDS
from ..engines.induce.concept import Concept
from ..engines.induce.terms import Term, spell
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


class Meaning(NamedTuple):
    """One line of the key to a concept's operators."""

    label: str
    constants: str  # what the braces hold, by name
    declaration: str  # with its comment

    def __str__(self) -> str:
        return "\n".join(filter(None, self))


def meaning(part: Term) -> Meaning:
    names = getattr(part.operator, "constants", ())
    named = zip(names, (*part.parameters, *(part.fitted or ())), strict=False)
    constants = ", ".join(f"{name} = {spell(value)}" for name, value in named)
    return Meaning(part.label, constants, getattr(part.operator, "declaration", ""))


def key(concept: Concept) -> list[Meaning]:
    """Each declared operator once, with every choice of constants that the concept makes."""
    uses: dict[str, list[Meaning]] = {}
    for each in dict.fromkeys(map(meaning, concept.term.parts())):
        uses.setdefault(each.declaration, []).append(each)
    return [
        Meaning(", ".join(m.label for m in each), each[0].constants * (len(each) == 1), declaration)
        for declaration, each in uses.items()
        if declaration
    ]


def operator_graph(concept: Concept, percepts: Sequence[Any] = ()) -> Picture:
    """Each part shows its value on the first percept, or else its sort."""
    sorts = [label(part.sort, fill=MUTED) for part in concept.term.parts()]
    return graph_of(concept, [part_values(concept, each) for each in percepts] or [sorts])


def part_values(concept: Concept, percept: Any) -> list[Picture]:
    explained = concept.explain(percept)
    return [_value(explained[part]) for part in concept.term.parts()]


def graph_of(concept: Concept, values: Sequence[Sequence[Picture]]) -> Picture:
    """Each part shows its value on the first example, and has room for those on the others."""
    parts = concept.term.parts()
    nodes = [
        Node(_part(part, number, [each[number] for each in values], part == concept.term))
        for number, part in enumerate(parts)
    ]
    edges = [
        Edge(parts.index(argument), number, _place(part, argument))
        for number, part in enumerate(parts)
        for argument in dict.fromkeys(part.arguments)
    ]
    return layered(nodes, edges, "LR")


def _place(part: Term, argument: Term) -> Picture | None:
    """Which argument it is, where two could be mistaken for each other."""
    if sum(each.sort == argument.sort for each in part.arguments) < 2:
        return None
    places = (str(place) for place, each in enumerate(part.arguments, 1) if each == argument)
    return label(", ".join(places), fill=MUTED, font_size=11)


def _part(part: Term, number: int, values: Sequence[Picture], is_root: bool) -> Picture:
    name = label(clipped(part.label), font_weight="bold")
    width = max(each.width for each in (name, *values)) + 16
    inner = max(each.height for each in values)
    height = name.height + inner + 18
    frame = {"stroke": INK if is_root else MUTED, "stroke_width": 2.5 if is_root else 1}
    return picture(
        width,
        height,
        tag("title", str(meaning(part))),
        tag("rect", width=width, height=height, rx=7, fill=PAPER, **frame),
        name.around(width / 2, 6 + name.height / 2),
        picture(0, 0, values[0].around(0, 0)).at(
            width / 2, height - 8 - inner / 2, data_part=number
        ),
    )


def _value(value: Any) -> Picture:
    if value is None:
        return label("no value", fill=MUTED)
    if isinstance(value, bool):
        return label(written(value), fill=GOOD if value else BAD, font_weight="bold")
    return value_picture(value, 96)


def wrong_rows(concept: Concept, examples: Examples) -> list[int]:
    return list(np.flatnonzero(~concept.agrees(examples)).tolist())


def some_of_each(examples: Examples, count: int) -> list[int]:
    """The first rows of each label, the positive ones first."""
    if examples.sort in GRIDS:
        return list(range(min(len(examples), 2 * count)))
    values = np.unique(examples.labels)[:: -1 if examples.sort == BOOL else 1][: 2 * count]
    sides, count = (
        (np.flatnonzero(examples.labels == v) for v in values),
        max(2 * count // max(len(values), 2), 1),
    )
    return [row for side in sides for row in side[:count].tolist()]


def readings(examples: Examples, row: int) -> dict[str, Any]:
    """As the operators see them, however they were given."""
    one = examples.take(np.array([row]))
    return {name: to_values(values)[0] for name, values in one.inputs.items()}


def caption(examples: Examples, row: int) -> str:
    """Its number, counted from 1, and its label."""
    if examples.sort == BOOL:
        return f"#{row + 1} {'positive' if examples.labels[row] else 'negative'}"
    return f"#{row + 1}" if examples.sort in GRIDS else f"#{row + 1} {examples.labels[row]}"


def example(examples: Examples, row: int, side: float = 96) -> Picture:
    """A label that is a grid is drawn below its input."""
    (given,) = to_values(take(examples.labels, np.array([row])))
    fill = (GOOD if given else BAD) if examples.sort == BOOL else INK
    drawn = [label("↓", fill=MUTED), value_picture(given, side)] if examples.sort in GRIDS else []
    text = label(clipped(caption(examples, row)), fill=fill, font_size=11)
    return column([value_picture(readings(examples, row), side), *drawn, text])


def gallery(examples: Examples, rows: Iterable[int]) -> Picture:
    return wrapped(example(examples, row) for row in list(rows)[:MOST_EXAMPLES])
