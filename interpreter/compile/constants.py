"""Evaluates a constant for the checker, which is told of the work as it is done."""

from collections.abc import Callable
from typing import Any

from ..check import ir, types
from ..diagnostics.diagnostic import DslError
from ..runtime.failure import WorldError
from .scalar import Function

_INSTANT = {"get", "len", "has", "cast", "entries", "table", "is_none", "list", "record", "field"}
_CELLS_AT_ONCE = 64  # in a mask


class _Metered(Function):
    def __init__(self, spend: Callable[[int], None]) -> None:
        super().__init__()

        def weighed(value: Any, each: int) -> Any:
            count = len(value) if isinstance(value, tuple) else value.bit_length() // _CELLS_AT_ONCE
            spend(count * each)
            return value

        self._weighed = self.reference(weighed)

    def _weigh(self, code: str, type: types.Type, each: int = 1) -> str:
        many = isinstance(type, types.List | types.Table)
        return f"{self._weighed}({code}, {each})" if many else code

    def apply(self, node: ir.Op, codes: list[str]) -> str:
        if node.name in _INSTANT:
            return super().apply(node, codes)
        codes = [self._weigh(code, arg.type) for code, arg in zip(codes, node.args, strict=True)]
        return self._weigh(super().apply(node, codes), node.type)

    def source(self, loop: ir.Each | ir.For, source: ir.Expr) -> str:
        each = sum(1 for _ in ir.walk(*ir.children(loop)[len(loop.sources) :]))
        return self._weigh(super().source(loop, source), source.type, each)


def evaluate(expr: ir.Expr, spend: Callable[[int], None]) -> Any:
    """The value of an expression that has no variables. `spend` raises when it is too much."""
    function = _Metered(spend)
    function.line(f"return {function.expression(expr)}")
    try:
        return function.compile()()
    except WorldError as failure:
        raise DslError(failure.diagnostic) from None
