"""A concept to open on any example: the data that the page's script draws from, and its key."""

import base64
import gzip
import json
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from ..core.examples import Examples
from ..engines.induce.concept import Concept
from . import concepts
from .svg import Picture

MOST_CHOICES = 1_000
_MOST_MARKUP = 8_000_000  # characters, before they are compressed
_THUMBNAILS_OF_EACH_LABEL = 3


class Choice(NamedTuple):
    group: str
    row: int
    wrong: bool


class Group(NamedTuple):
    """A set of examples, as the page offers it. The numbers count all the page's choices."""

    noun: str
    size: int
    wrong: int
    options: list[tuple[int, str]]
    thumbnails: list[tuple[int, Picture]]
    mistakes: list[tuple[int, Picture]]


class Explorer(NamedTuple):
    graph: Picture
    groups: list[Group]
    values: str  # for each choice, the picture of each part's value


def explorer(concept: Concept, sets: Mapping[str, Examples]) -> Explorer:
    """`sets` names each set of examples by what one of them is called."""
    wrong = {noun: concepts.wrong_rows(concept, examples) for noun, examples in sets.items()}
    values: dict[Choice, list[Picture]] = {}
    markup = 0
    for choice in _most_telling_first(sets, wrong):
        values[choice] = concepts.part_values(concept, sets[choice.group].percepts[choice.row])
        markup += sum(len(each.body) for each in values[choice])
        if len(values) == MOST_CHOICES or markup > _MOST_MARKUP:
            break
    numbers = {choice: number for number, choice in enumerate(values)}
    groups = [_group(noun, sets[noun], len(wrong[noun]), numbers) for noun in sets]
    packed = _packed([[each.around(0, 0) for each in shown] for shown in values.values()])
    return Explorer(concepts.graph_of(concept, list(values.values())), groups, packed)


def _most_telling_first(
    sets: Mapping[str, Examples], wrong: Mapping[str, list[int]]
) -> Iterator[Choice]:
    """Some of each label, the mistakes, then the rest; from each set in turn."""
    queues = []
    for noun, examples in sets.items():
        first, mistaken = concepts.some_of_each(examples, _THUMBNAILS_OF_EACH_LABEL), {*wrong[noun]}
        rows = dict.fromkeys([*first, *wrong[noun], *range(min(len(examples), MOST_CHOICES))])
        queues.append([Choice(noun, row, row in mistaken) for row in rows])
    return (choice for turn in zip_longest(*queues) for choice in turn if choice)


def _group(noun: str, examples: Examples, wrong: int, numbers: Mapping[Choice, int]) -> Group:
    own = sorted(choice for choice in numbers if choice.group == noun)
    first = concepts.some_of_each(examples, _THUMBNAILS_OF_EACH_LABEL)

    def drawn(choices: list[Choice]) -> list[tuple[int, Picture]]:
        shown = choices[: concepts.MOST_EXAMPLES]
        return [(numbers[choice], concepts.example(examples, choice.row)) for choice in shown]

    options = [
        (numbers[choice], concepts.caption(examples, choice.row) + ", wrong" * choice.wrong)
        for choice in own
    ]
    right = [choice for choice in own if choice.row in first and not choice.wrong]
    mistakes = [choice for choice in own if choice.wrong]
    return Group(noun, len(examples), wrong, options, drawn(right), drawn(mistakes))


def _packed(data: Any) -> str:
    """Pictures repeat themselves so much that this makes them a twentieth of the size."""
    return base64.b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()
