"""What could be typed at the cursor: keywords that the parser would take, and names in scope."""

import re

from ..check.modules import standard_modules
from ..diagnostics.source import Source
from ..syntax import tree
from ..syntax.parser import expected_after
from . import meanings
from .analysis import Analysis, Reader
from .meanings import Meaning
from .mending import HOLE, declarations, focused, readable

_LETTERS = re.compile(r"[\w\u0300-\u036f\u0900-\u0eff]*")  # of a name, as in the grammar
_MODULE = re.compile(r"from +([\w.]*)")


def completions(source: Source, read: Reader, row: int, column: int) -> tuple[int, list[Meaning]]:
    """The column where the word at the cursor starts, and what could stand in its place."""
    lines = source.text.split("\n")
    before, after = lines[row][:column], lines[row][column:]
    if module := _MODULE.fullmatch(before):
        return module.start(1), [Meaning(name, "Module") for name in standard_modules()]
    start = column - _word_length(before[::-1])
    if before[start:][:1].isdigit():
        return start, []
    lines[row] = before[:start] + HOLE + after[_word_length(after) :]
    text = focused("\n".join(lines), row)
    so_far = "\n".join([*text.split("\n")[:row], before[:start]])
    expected = expected_after(Source("", declarations(so_far)[-1]))
    words = [Meaning(word, "Keyword") for word in sorted(expected) if word.islower()]
    names = (
        _names(Analysis(source._replace(text=text), read), row, start, expected)
        if "NAME" in expected
        else []
    )
    return start, list({each.name: each for each in names + words}.values())


def _word_length(text: str) -> int:
    word = _LETTERS.match(text)
    return word.end() if word else 0


def _names(analysis: Analysis, row: int, column: int, expected: set[str]) -> list[Meaning]:
    offset = analysis.offset(row, column)
    nodes, seen = analysis.nodes_at(offset), analysis.sighting(offset)
    if seen is None:
        return []
    match nodes:
        case [tree.Import() as node, *_]:
            return [each for file in meanings.imported(analysis, node) for each in _exports(file)]
        case [*_, tree.Field(owner=owner, name=name), hole] if hole is name:
            return meanings.fields(analysis, owner, seen)
        case [*_, tree.Call() as call, tree.Argument(name=None), tree.Name()]:
            given = {each.name.text for each in call.arguments if each.name}
            options = [
                it for it in meanings.parameters(analysis, call, seen) if it.name not in given
            ]
            return [it._replace(name=f"{it.name} = ") for it in options] + meanings.in_scope(
                analysis, seen
            )
        case [*_, tree.Library() | tree.World(), tree.Name()]:
            return meanings.in_scope(analysis, seen)
    # Where no value could stand, the name is a new one.
    return meanings.in_scope(analysis, seen) if "INTEGER" in expected else []


def _exports(file: Source) -> list[Meaning]:
    nodes = readable(file)
    names = [it.name for it in nodes if not isinstance(it, tree.Import | tree.Experiment)]
    return [Meaning(name.text, "Value", "", name.span, True) for name in names]
