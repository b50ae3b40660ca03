"""Expressions as columns.

Both branches of a condition are computed in every lane, so a failure is a value too: the lanes in
which it happens. That leaves all else pure, and free to be shared and moved out of comprehensions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

from ...check import ir, types
from ...check.primitives import ON_EXAMPLES, PRIMITIVES
from ...check.types import ANY_CELL, BOOL, FLOAT, INT, MAP, NOTHING, List, Optional, Table, Type
from ...runtime.batched.numbers import LARGEST
from . import bounds, encoding
from .boards import TracedBoard
from .code import BATCH, CONSTANT, Code, Lanes, Value, innermost
from .encoding import dtype, holds_example_boards, is_boxed, item_type, needs_every_row

# A list that is written out is folded item by item, and never built.
FOLDS = {
    "any": "{} | {}",
    "all": "{} & {}",
    "union": "{} | {}",
    "sum": "{} + {}",
    "max": "np.maximum({}, {})",
    "min": "np.minimum({}, {})",
}


class Fault(NamedTuple):
    when: Value
    cause: ir.Fail | str
    shown: tuple[Value, ...] = ()


class Argument(NamedTuple):
    """What a template in the table of primitives can ask of one argument."""

    code: Code
    value: Value
    type: Type
    lanes: Lanes

    def __str__(self) -> str:
        if needs_every_row(self.type):
            return self.all
        return self.code.broadcast(self.value, self.lanes).name

    @property
    def all(self) -> str:
        return self.code.lift(self.value, self.lanes).name

    @property
    def literal(self) -> int:
        return int(self.code.constants[self.value.name].item())

    @property
    def items(self) -> str:
        return self.code.items(self.value).name

    @property
    def starts(self) -> str:
        starts = self.code.value(f"{self.value}.offsets[:-1]", self.value.lanes)
        return self.code.broadcast(starts, self.lanes).name


class Expressions:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.scope: dict[ir.Var, Value] = {}
        self.faults: list[Fault] = []  # in the order in which one lane would meet them
        self.guards: list[Value] = []  # the conditions round the expression at hand
        self.example: Value | None = None  # in an operator, boards of each lane's size
        self.collections: set[ir.Var] = set()  # lists whose boards each have a size of their own
        self.constants: dict[tuple[Type, Any], Value] = {}
        # For a rewritten board, the one that it still is wherever one of some tests fails.
        self.confined: dict[str, tuple[str, set[str]]] = {}
        self.true, self.false = self.constant(BOOL, True), self.constant(BOOL, False)

    def __call__(self, node: ir.Expr) -> Value:
        match node:
            case ir.Const():
                return self.constant(node.type, node.value)
            case ir.Var():
                return self.scope[node]
            case ir.Op():
                return self.operation(node)
            case ir.Cond():
                return self.conditional(node)
            case ir.Let():
                self.scope[node.var] = self(node.value)
                return self(node.body)
            case ir.Each():
                return self.comprehension(node)
        assert isinstance(node, ir.Fail), "only experiments call their host"
        self.faults.append(Fault(self.true, node, tuple(map(self, node.values))))
        return self.blank(node.type)

    def operation(self, node: ir.Op) -> Value:
        match node.name, node.args:
            case "cast", (inner,):
                return self.cast(self(inner), inner.type, node.type)
            case "list", ():
                return self.blank(node.type)
            case "range", (ir.Const(value=0), last) if listed := _list_ending_at(last):
                return self.positions(self(listed))
            case name, (ir.Op(name="list", args=items),) if name in FOLDS and items:
                return reduce(partial(self.fold, name, node.type), map(self, items))
            case "contains", (ir.Op(name="entries", args=(board,)), item) if types.is_board(
                board.type
            ):
                cells = ir.Op(Table(BOOL, board.type.index), "cells", (board, item))
                return self(ir.Op(BOOL, "occupied", (cells,)))
            case "union", (ir.Each(item=ir.Var() as item) as each,) if each.keep:
                # To empty the masks that are dropped is quicker than to close up the list.
                emptied = ir.Cond(item.type, each.keep, item, ir.Const(item.type, 0))
                return self(replace(node, args=(replace(each, keep=None, item=emptied),)))
        return self.checked(node.name, node.type, [(self(arg), arg.type) for arg in node.args])

    def constant(self, type: Type, value: Any) -> Value:
        if holds_example_boards(type):
            if isinstance(type, types.Struct):
                return self.record(type, list(map(self.constant, type.fields, value)))
            if not (item := item_type(type)) or value in (None, ()):
                return self.blank(type)
            items = [value] if is_boxed(type) else value
            return self.apply("list", type, [(self.constant(item, v), item) for v in items])
        if (type, value) not in self.constants:
            name = self.code.constant(encoding.encode(type, [value]))
            self.constants[type, value] = Value(name, CONSTANT, bounds.of_constant(value))
        return self.constants[type, value]

    def blank(self, type: Type) -> Value:
        """Zero, none, the empty mask or the empty list."""
        if isinstance(type, types.Struct):
            return self.record(type, list(map(self.blank, type.fields)))
        item = item_type(type)
        if item and (isinstance(type, Table) or holds_example_boards(type)):
            filler = self.blank(item)
            return self.code.value(f"lists.fill({filler}, {types.size(type)})", filler.lanes, 0)
        if holds_example_boards(type):
            grid = self.grid(ANY_CELL)
            text = "columns.Maps({{'': {}.cleared()}})" if type == MAP else "{}.cleared()"
            return self.code.value(text.format(grid), grid.lanes)
        return self.constant(type, None if isinstance(type, Optional) else () if item else 0)

    def record(self, type: types.Struct, fields: list[Value]) -> Value:
        return self.apply("record", type, list(zip(fields, type.fields, strict=True)))

    def positions(self, listed: Value) -> Value:
        """What `enumerate` counts, in the very lanes of the items that it counts."""
        lanes = self.code.items(listed).lanes
        places = self.code.value(f"{lanes.shape}.positions()", lanes, bounds.COUNTABLE)
        return self.code.gather(places, lanes)

    def grid(self, cell: types.Cell) -> Value:
        if cell != ANY_CELL:
            return self.constant(Table(BOOL, cell), 0)
        assert self.example is not None
        return self.example

    def apply(self, name: str, result: Type, typed: Sequence[tuple[Value, Type]]) -> Value:
        """A primitive, in the outermost lanes that hold all that it reads."""
        primitive = ON_EXAMPLES.get(name) or PRIMITIVES[name]
        template = (typed[0][1] == MAP and primitive.numpy_on_map) or primitive.numpy
        cell = next(filter(None, map(types.grid_of, [*(t for _, t in typed), result])), ANY_CELL)
        extras = {}
        if "{grid}" in template or "{search}" in template:
            extras["grid"] = self.grid(cell)
        if "{live}" in template:
            extras["live"] = reduce(self.both, self.guards, self.true)
        lanes = innermost(*(value for value, _ in typed), *extras.values())
        arguments = [Argument(self.code, value, type, lanes) for value, type in typed]
        on_planes = self.on_planes(name, typed, extras.get("live")) if lanes == BATCH else None
        if "{search}" in template:
            given = ", ".join(map(str, [extras["grid"], cell.wraps, *arguments]))
            extras["search"] = self.code.value(f"Rewriting({given})", lanes)
        text = template.format(
            *arguments,
            **{key: self.code.broadcast(value, lanes) for key, value in extras.items()},
            args=", ".join(argument.all for argument in arguments) if "{args}" in template else "",
            size=types.size(result),
            wraps=cell.wraps,
            dtype=f"np.{dtype(result)}",
        )
        if name in ("fill", "table") and encoding.is_small_table(result):
            text = f"lists.narrowed({text})"
        bound = bounds.of_primitive(name, result, [value.bound for value, _ in typed])
        value = self.code.value(on_planes or text, lanes, bound)
        if name == "rewrite":
            self.confined[value.name] = typed[1][0].name, {guard.name for guard in self.guards}
        return value

    def on_planes(
        self, name: str, typed: Sequence[tuple[Value, Type]], live: Value | None
    ) -> str | None:
        """Quicker source for a primitive, if it works on a board that may be held as bit planes."""
        values, searches = [value for value, _ in typed], name in ("matches", "rewrite")
        board, type = typed[searches] if typed else (self.true, BOOL)
        if not (count := encoding.digits(type)) or (board.lanes == CONSTANT and not searches):
            return None
        fixed = self.code.constants.get(values[-1].name)
        if searches:
            return TracedBoard(self.code, board, type).rewritten(live, values[0], *values[2:])
        if name == "cells" and fixed is not None and board.name in self.confined:
            return TracedBoard(self.code, board, type).cells(fixed.item())
        if name == "put":
            grid, cell = (
                self.grid(types.grid_of(type) or ANY_CELL),
                self.code.lift(values[1], BATCH),
            )
            return f"tables.put({grid}, {board}, {cell}, {values[2]}, {count})"
        return f"tables.get({board}, {values[1]})" if name == "get" else None

    def is_same_unless(self, test: Value, changed: Value, old: Value) -> bool:
        name = changed.name
        while name != old.name and test.name in self.confined.get(name, ("", ()))[1]:
            name = self.confined[name][0]
        return name == old.name

    def checked(self, name: str, result: Type, typed: Sequence[tuple[Value, Type]]) -> Value:
        """Like `apply`, but a result that would not fit in 64 bits is a failure."""
        value = self.apply(name, result, typed)
        if name in bounds.GROWING and value.bound >= LARGEST:
            sizes = [(self.combine("numbers.magnitude({})", v), type) for v, type in typed]
            size = self.apply(bounds.GROWING[name], FLOAT, sizes)
            overflows = self.combine("{} >= numbers.LARGEST", size)
            self.faults.append(Fault(overflows, "in a batch, integers must stay below 2**62"))
            return value._replace(bound=LARGEST)
        return value

    def fold(self, name: str, type: Type, left: Value, right: Value) -> Value:
        if name == "sum":
            return self.checked("add", type, [(left, type), (right, type)])
        return self.combine(FOLDS[name], left, right)

    def combine(self, template: str, *values: Value) -> Value:
        lanes = innermost(*values)
        text = template.format(*(self.code.broadcast(value, lanes) for value in values))
        return self.code.value(text, lanes, max(value.bound for value in values))

    def both(self, left: Value, right: Value) -> Value:
        return self.select(left, right, self.false, BOOL)

    def either(self, left: Value, right: Value) -> Value:
        return self.select(left, self.true, right, BOOL)

    def negated(self, test: Value) -> Value:
        return self.combine("~{}", test)

    def select(self, test: Value, yes: Value, no: Value, type: Type) -> Value:
        bound = max(yes.bound, no.bound)
        if self.is_same_unless(test, yes, no) or test.name == self.true.name:
            return yes._replace(bound=bound)
        if type == BOOL:
            if yes.name == self.true.name:
                return test if no.name == self.false.name else self.combine("{} | {}", test, no)
            if no.name == self.false.name:
                return self.combine("{} & {}", test, yes)
            if yes.name == self.false.name or no.name == self.true.name:
                return self.select(self.negated(test), no, yes, BOOL)
        choice = self.flattened(test, yes, no)
        lanes = innermost(*choice)
        widen = self.code.lift if needs_every_row(type) else self.code.broadcast
        text = "lanes.select({}, {}, {})".format(*(widen(value, lanes) for value in choice))
        value = self.code.value(text, lanes, bound)._replace(choice=choice)
        match self.confined.get(yes.name), self.confined.get(no.name):
            case (old, tests), (other, more) if old == other:
                self.confined[value.name] = old, tests & more
        return value

    def flattened(self, test: Value, yes: Value, no: Value) -> tuple[Value, Value, Value]:
        """Nested choices between the same two values are one choice, as an `if` in an `if` is."""
        for holds, nested, other in ((test, yes, no), (self.negated(test), no, yes)):
            match nested.choice:
                case inner, first, second if second.name == other.name:
                    return self.both(holds, inner), first, other
                case inner, first, second if first.name == other.name:
                    return self.both(holds, self.negated(inner)), second, other
        return test, yes, no

    @contextmanager
    def only_where(self, test: Value) -> Iterator[None]:
        earlier = len(self.faults)
        self.guards.append(test)
        yield
        self.guards.pop()
        self.faults[earlier:] = [
            fault._replace(when=self.both(test, fault.when)) for fault in self.faults[earlier:]
        ]

    def conditional(self, node: ir.Cond) -> Value:
        test = self(node.test)
        match node.yes, node.no:
            case ir.Var() as mask, ir.Const(value=0) if types.is_mask(node.type):
                return self.combine("{}.only_if({})", self(mask), test)
        with self.only_where(test):
            yes = self(node.yes)
        with self.only_where(self.negated(test)):
            no = self(node.no)
        if isinstance(node.yes, ir.Fail):
            return no
        return yes if isinstance(node.no, ir.Fail) else self.select(test, yes, no, node.type)

    def cast(self, value: Value, source: Type, target: Type) -> Value:
        if source == target:
            return value
        if NOTHING in (types.plain(source), item_type(source)):
            return self.blank(target)
        if isinstance(source, Optional) or isinstance(target, Optional):
            return self.cast_optional(value, source, target)
        if (old := item_type(source)) and (new := item_type(target)):
            items = self.code.items(value)
            return self.code.gather(self.cast(items, old, new), items.lanes)
        value = value._replace(bound=min(value.bound, *map(bounds.of_type, (source, target))))
        if dtype(source) == dtype(target):
            return value
        return self.apply("cast", target, [(value, source)])

    def cast_optional(self, value: Value, source: Type, target: Type) -> Value:
        if not isinstance(source, Optional):
            plain = types.plain(target)
            value = self.cast(value, source, plain)
            if is_boxed(target):
                return self.apply("list", List(plain), [(value, plain)])
            return self.cast(value, plain, INT)
        if is_boxed(source):
            inner = self.apply("get", source.plain, [(value, source), (self.blank(INT), INT)])
        else:
            inner = self.cast(value, INT, source.plain)
        present = self.cast(inner, source.plain, target)
        if not isinstance(target, Optional) or present.name == value.name:
            return present
        absent = self.apply("is_none", BOOL, [(value, source)])
        return self.select(absent, self.blank(target), present, target)

    def comprehension(self, node: ir.Each) -> Value:
        sources = [self(source) for source in node.sources]
        read = [self.scope[var] for var in ir.free_vars(node)]
        outer = innermost(*sources, *read, *filter(None, [self.example]))
        first, *others = (self.code.lift(source, outer) for source in sources)
        live = reduce(self.both, self.guards, self.true)
        if node.keep and self.example is None and live.lanes == outer != CONSTANT:
            # A branch that few lanes take then costs little.
            first = self.code.value(f"lists.only_in({first}, {live})", outer, first.bound)
        lanes = self.code.items(first).lanes
        items = [self.code.items(first), *(self.aligned(other, lanes) for other in others)]
        if node.keep is not None:
            with self.among(node, items):
                keep = self.code.lift(self(node.keep), lanes)
            index = self.code.items(self.code.value(f"lists.kept({lanes.shape}, {keep})", outer))
            lanes = index.lanes
            items = [self.code.value(f"columns.take({v}, {index})", lanes, v.bound) for v in items]
        with self.among(node, items):
            return self.code.gather(self(node.item), lanes)

    def aligned(self, source: Value, lanes: Lanes) -> Value:
        if (items := self.code.items(source)).lanes == lanes:
            return items
        return self.code.value(f"lists.aligned({source}, {lanes.shape})", lanes, source.bound)

    @contextmanager
    def among(self, node: ir.Each, items: list[Value]) -> Iterator[None]:
        """Bind the variables of a comprehension, and carry its failures out to its lists."""
        lanes, earlier = items[0].lanes, len(self.faults)
        outside = self.guards, self.example
        self.guards = [guard for guard in self.guards if guard.lanes.encloses(lanes.outer)]
        self.scope.update(zip(node.vars, items, strict=True))
        for source, item in zip(node.sources, items, strict=True):
            if source in self.collections and holds_example_boards(source.type):
                self.example = self.code.value(f"grids.under({item})", lanes)
        yield
        self.guards, self.example = outside
        self.faults[earlier:] = map(partial(self.in_any, lanes), self.faults[earlier:])

    def in_any(self, lanes: Lanes, fault: Fault) -> Fault:
        assert lanes.outer is not None
        when = self.code.lift(fault.when, lanes)
        first = self.code.value(f"lists.first_true({lanes.shape}, {when})", lanes.outer)
        picks = [f"lanes.pick({self.code.lift(value, lanes)}, {first})" for value in fault.shown]
        return Fault(
            self.apply("any", BOOL, [(self.code.gather(when, lanes), List(BOOL))]),
            fault.cause,
            tuple(self.code.value(text, lanes.outer) for text in picks),
        )


def _list_ending_at(last: ir.Expr) -> ir.Expr | None:
    """The `xs` of `len(xs) - 1`."""
    match last:
        case ir.Op(name="sub", args=(ir.Op(name="len", args=(listed,)), ir.Const(value=1))):
            return listed
    return None
