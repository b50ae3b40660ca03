"""Work on a board of small values, written out as operations on its bit planes.

The runtime's own code is traced. Its decisions are thus made once, and rules share their work.
"""

from collections.abc import Sequence
from typing import Any

from ...check import types
from ...runtime.batched import masks, tables
from ...runtime.batched.planes import Planes, layout
from ...runtime.batched.rewriting import Rewriting
from ...runtime.batched.tracing import Traced
from . import encoding
from .code import BATCH, Code, Value

_MOST_CELLS = 48  # in all the patterns; the runtime skips long ones that fit nowhere
_AS_PLANES = "{}({}, {}, {})"


class TracedBoard:
    """Its type must have `encoding.digits`."""

    def __init__(self, code: Code, board: Value, type: types.Type) -> None:
        cell, self._count = types.grid_of(type), encoding.digits(type)
        assert cell is not None
        self._code, self._grid, self._wraps = code, encoding.grid(cell), cell.wraps
        self._layout = layout(self._grid.frame)
        given = tables.as_planes, self._traced(board), self._layout, self._count
        self._table: Any = self._emit(_AS_PLANES, *given)
        digits = [self._emit("{}.digits[{}]", self._table, n) for n in range(self._count)]
        self._planes = Planes(self._traced(board), digits, self._layout, None)

    def rewritten(self, live: Value | None, rules: Value, way: Value, *values: Value) -> str | None:
        """Without `live`, whether it matches. None if the rules are too long, or vary."""
        fixed = self._code.constants
        (block,), given = fixed[rules.name], [fixed.get(each.name) for each in values]
        if sum(rule.rows * rule.cols for rule in block.rules) > _MOST_CELLS:
            return None
        if not all(each is not None and 0 <= each.item() < 1 << self._count for each in given):
            return None
        ways = fixed[way.name] if way.name in fixed else self._traced(way)
        search = Rewriting(self._grid, self._wraps, [block], self._planes, ways, *given)
        if live is None:
            return self._emit("{}", search.matches()).name
        new: Any = search.rewritten(self._traced(live))
        return self._holding(new.digits)

    def cells(self, value: int) -> str:
        """The work is shared with any rule that tests this board."""
        return self._emit("{}({}, {})", masks.of_bits, self._grid, self._planes.where(value)).name

    def _holding(self, digits: Sequence[Any]) -> str:
        """The next rule will take the digits from here, and the table need never be built."""
        new = self._emit("{}.with_digits([" + "{}, " * len(digits) + "])", self._table, *digits)
        known = self._code.known
        known[self._text(_AS_PLANES, tables.as_planes, new, self._layout, self._count)] = new.name
        for n, digit in enumerate(digits):
            known[self._text("{}.digits[{}]", new, n)] = digit.name
        return new.name

    def _traced(self, value: Value) -> Any:
        return Traced(self._code.lift(value, BATCH).name, self._emit)

    def _emit(self, template: str, *operands: Any) -> Traced:
        return Traced(self._code.value(self._text(template, *operands), BATCH).name, self._emit)

    def _text(self, template: str, *operands: Any) -> str:
        names = (op.name if isinstance(op, Traced) else self._code.constant(op) for op in operands)
        return template.format(*names)
