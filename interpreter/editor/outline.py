"""A file's declarations, as a tree."""

from collections.abc import Iterable
from typing import Any

from lsprotocol.types import DocumentSymbol, SymbolKind

from ..syntax import tree
from .mending import HOLE
from .positions import Lines

_KINDS: dict[type, SymbolKind] = {
    tree.World: SymbolKind.Class,
    tree.Library: SymbolKind.Module,
    tree.Examples: SymbolKind.Array,
    tree.Experiment: SymbolKind.Event,
    tree.TypeDefinition: SymbolKind.Struct,
    tree.Constant: SymbolKind.Constant,
    tree.Function: SymbolKind.Function,
    tree.State: SymbolKind.Field,
    tree.Action: SymbolKind.Method,
    tree.Sensor: SymbolKind.Property,
}


def outline(nodes: Iterable[Any], lines: Lines) -> list[DocumentSymbol]:
    return [_symbol(it, lines) for it in nodes if type(it) in _KINDS and it.name.text != HOLE]


def _symbol(node: Any, lines: Lines) -> DocumentSymbol:
    # A node's span runs on over the blank lines and comments after it.
    code = [leaf.span.end for leaf in tree.leaves(node)]
    end = f"{node.span.source.text}\n".index("\n", max(code))
    return DocumentSymbol(
        name=node.name.text,
        kind=_KINDS[type(node)],
        range=lines.range(node.span._replace(end=end)),
        selection_range=lines.range(node.name.span),
        detail=node.span.text.split(maxsplit=1)[0],
        children=outline(getattr(node, "members", None) or getattr(node, "operators", ()), lines),
    )
