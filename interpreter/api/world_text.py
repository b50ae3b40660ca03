"""A world written with its arguments outside any program, as on the command line."""

from ..check import expressions, ir, values
from ..check.scope import Scope
from ..core.errors import InputError
from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Source, Span
from ..syntax import tree
from ..syntax.parser import parse
from .program import Program
from .world import World, make_world

_NAME = "argument"
_BEFORE = "const it = "


def world_from(program: Program, text: str) -> World:
    """`text` is read in the program's scope; a path in it is relative to the working folder."""
    if text.isidentifier():
        return program.world(text)
    source, alone = Source(_NAME, _BEFORE + text), Source(_NAME, text)
    program.scope.checker.renew()
    try:
        return _made(source, program.scope.inner("experiment"))
    except DslError as failure:
        raise DslError(
            *(
                each._replace(span=_moved(each.span, alone)) if each.span.source == source else each
                for each in failure.diagnostics
            )
        ) from None


def _made(source: Source, scope: Scope) -> World:
    match parse(source):
        case [tree.Constant(value=written)]:
            call = expressions.infer(written, scope)
            scope.checker.raise_mistakes()
            if isinstance(call, ir.Host) and call.name == "world":
                arguments = {
                    name: values.decoder(given.type)(scope.constant(given, call.span).value)
                    for name, given in zip(call.keywords, call.args, strict=True)
                }
                return make_world(call.detail, arguments)
    raise InputError(f"`{source.text.removeprefix(_BEFORE)}` is not a world")


def _moved(span: Span, source: Source) -> Span:
    return Span(source, max(0, span.start - len(_BEFORE)), max(0, span.end - len(_BEFORE)))
