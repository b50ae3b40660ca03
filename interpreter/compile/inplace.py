"""What a loop does with lists and tables, so that scalar code need not copy or check them."""

from collections import Counter
from collections.abc import Sequence

from ..check import forms, ir
from ..check.types import BOOL


def only_indexed(loop: ir.For) -> list[ir.Var]:
    """The variables that it writes item by item and never uses whole: these can change in place."""
    uses: Counter[ir.Var] = Counter()
    written: dict[ir.Var, None] = {}
    for node in ir.walk(loop):
        match node:
            case ir.Assign(var, ir.Op(name="put", args=(table, *_))) if table is var:
                written[var] = None
                uses[var] -= 1
            case ir.Op(name="get" | "len", args=(ir.Var() as var, *_)):
                uses[var] -= 1
            case ir.Var() as var:
                uses[var] += 1
            case ir.Assign(var) | ir.Choose(var):
                uses[var] += 1
    return [var for var in written if not uses[var]]


def bounds_held(loop: ir.For, same_length: Sequence[ir.Var]) -> list[ir.Expr]:
    """In `for i in 0..len(xs) - 1`, the tests that `xs[i]` would make."""
    match loop.sources:
        case (ir.Op(name="range", args=(ir.Const() as low, ir.Op(name="sub") as high)),):
            match high.args:
                case ir.Op(name="len", args=(xs,)), ir.Const() if xs in same_length:
                    (i,) = loop.vars
                    return [forms.op(BOOL, "le", low, i), forms.op(BOOL, "le", i, high)]
    return []
