"""An expression that is written outside any program, as on the command line."""

from collections.abc import Callable
from typing import Any

from ..core.errors import InputError
from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Source, Span
from ..syntax import tree
from ..syntax.parser import parse

_BEFORE = "const it = "


def parsed(text: str, name: str) -> tree.Expr:
    """Mistakes are placed in the text alone, as if that were a file of this name."""
    alone = Source(name, text)

    def moved(span: Span) -> Span:
        return Span(alone, max(0, span.start - len(_BEFORE)), max(0, span.end - len(_BEFORE)))

    try:
        module = parse(Source(name, _BEFORE + text))
    except DslError as failure:
        raise DslError(*(d._replace(span=moved(d.span)) for d in failure.diagnostics)) from None
    match module:
        case [tree.Constant(value=node)]:
            return rewritten(node, lambda part: moved(part) if isinstance(part, Span) else None)
    raise InputError(f"`{text}` is not one expression")


def rewritten(node: Any, rule: Callable[[Any], Any]) -> tree.Expr:
    """The tree with each outermost part for which the rule gives something replaced by that."""
    result = rule(node) or node
    if result is node and isinstance(node, tuple) and not isinstance(node, Span):
        result = getattr(node, "_make", tuple)(rewritten(part, rule) for part in node)
    return result  # type: ignore[no-any-return]
