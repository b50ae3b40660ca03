"""A world written with its arguments outside any program, as on the command line."""

from ..check import expressions, ir, values
from ..core.errors import InputError
from .expressions import parsed
from .program import Program
from .world import World, make_world


def world_from(program: Program, text: str) -> World:
    """`text` is read in the program's scope; a path in it is relative to the working folder."""
    if text.isidentifier():
        return program.world(text)
    scope = program.scope.inner("experiment")
    scope.checker.renew()
    call = expressions.infer(parsed(text, "argument"), scope)
    scope.checker.raise_mistakes()
    if not (isinstance(call, ir.Host) and call.name == "world"):
        raise InputError(f"`{text}` is not a world")
    arguments = {
        name: values.decoder(given.type)(scope.constant(given, call.span).value)
        for name, given in zip(call.keywords, call.args, strict=True)
    }
    return make_world(call.detail, arguments)
