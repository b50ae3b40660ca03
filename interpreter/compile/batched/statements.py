"""Statements as columns. Every lane runs both sides of an `if`, and keeps the one that it chose."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NoReturn

from ...check import ir
from ...check.types import BOOL, INT, Type
from . import bounds
from .code import BATCH, CONSTANT, Code, Value
from .encoding import digits, item_type
from .expressions import Expressions

# Takes the cause, the lanes that fail, each lane's action, and the columns that the cause shows.
Reporter = Callable[..., NoReturn]

_FEW = 4  # turns of a loop that is written out, as for each direction


class Statements(Expressions):
    """The generated function takes the batch size `n`, `random`, and the actions as `a0`."""

    def __init__(self, code: Code, report: Reporter) -> None:
        super().__init__(code)
        self.report = report

    @property
    def live(self) -> Value:
        return reduce(self.both, self.guards, self.true)

    def evaluate(self, node: ir.Expr) -> Value:
        value = self(node)
        for fault in self.faults:
            when = self.code.lift(self.both(self.live, fault.when), BATCH)
            shown = "".join(f", {self.code.lift(value, BATCH)}" for value in fault.shown)
            report = self.code.constant(partial(self.report, fault.cause))
            self.code.effect(f"if np.count_nonzero({when}): {report}({when}, a0{shown})")
        self.faults.clear()
        return value

    def run(self, block: ir.Block) -> None:
        for statement in block:
            match statement:
                case ir.Assign(var, value):
                    self.scope[var] = self.evaluate(value)
                case ir.If(test, yes, no):
                    self.branch(self.evaluate(test), yes, no)
                case ir.For() if painting := _painting(statement):
                    self.paint(*painting)
                case ir.For():
                    self.loop(statement)
                case ir.Choose(var, options, weights):
                    self.choose(var, options, weights)
                case ir.Do(value):
                    self.evaluate(value)

    def branch(self, test: Value, yes: ir.Block, no: ir.Block) -> None:
        if_true, if_false = self.side(test, yes), self.side(self.negated(test), no)
        self.scope = if_true | if_false
        for var in _assigned(yes + no):
            if var in if_true and var in if_false:
                self.scope[var] = self.select(test, if_true[var], if_false[var], var.type)

    def side(self, test: Value, block: ir.Block) -> dict[ir.Var, Value]:
        before, self.scope = self.scope, dict(self.scope)
        with self.only_where(test):
            self.run(block)
        after, self.scope = self.scope, before
        return after

    def paint(self, var: ir.Var, mask: ir.Expr, value: ir.Const) -> None:
        old, cells = self.scope[var], self.code.lift(self.evaluate(mask), BATCH)
        given = self.code.lift(old, BATCH), cells, self(value), digits(var.type)
        self.scope[var] = self.code.value(
            "tables.painted({}, {}, {}, {})".format(*given), BATCH, bounds.of_type(var.type)
        )

    def loop(self, node: ir.For) -> None:
        sources = [(self.evaluate(source), source.type) for source in node.sources]
        lengths = self.apply("len", INT, sources[:1])
        turns = self.code.constants.get(lengths.name, [_FEW + 1])[0]
        if turns <= _FEW and not any(isinstance(each, ir.For) for each in ir.walk(*node.body)):
            for turn in range(turns):
                for var, source in zip(node.vars, sources, strict=True):
                    self.scope[var] = self.item(*source, self.constant(INT, turn))
                self.run(node.body)
            return
        longest = self.combine("({} * {}).max(initial=0)", lengths, self.live)
        carried = {
            var: self.code.variable(self.code.lift(self.scope[var], BATCH).name, BATCH)
            for var in _assigned(node.body)
            if var in self.scope
        }
        outside = self.scope | carried
        index = Value(f"i{next(self.code.serial)}", CONSTANT)
        with self.code.loop(f"for {index} in np.arange({longest})[:, None]:"):
            self.scope = dict(outside)
            for var, source in zip(node.vars, sources, strict=True):
                self.scope[var] = self.item(*source, index)
            self.branch(self.apply("lt", BOOL, [(index, INT), (lengths, INT)]), node.body, ())
            if carried:
                values = (self.code.lift(self.scope[var], BATCH) for var in carried)
                self.code.effect(f"{names(*carried.values())} = {names(*values)}")
        self.scope = outside

    def choose(self, var: ir.Var, options: ir.Expr, weights: ir.Expr | None) -> None:
        listed = self.evaluate(options)
        if weights is None:
            lengths = self.apply("len", INT, [(listed, options.type)])
            index = self.code.variable(f"(random(n) * {lengths}).astype(np.int64)", BATCH)
        else:
            odds = self.evaluate(weights)
            index = self.code.variable(f"lists.weighted_position({odds}, random(n))", BATCH)
        self.scope[var] = self.item(listed, options.type, index)

    def item(self, listed: Value, type: Type, index: Value) -> Value:
        return self.apply("get", item_type(type) or INT, [(listed, type), (index, INT)])


def names(*values: Value) -> str:
    """A tuple, as source."""
    return f"({''.join(f'{value}, ' for value in values)})"


def _painting(loop: ir.For) -> tuple[ir.Var, ir.Expr, ir.Const] | None:
    """The parts of `for c in mask: board[c] = value`, which needs no loop."""
    match loop.sources, loop.body:
        case (ir.Op(name="members", args=(mask,)),), (
            ir.Assign(place, cell),
            ir.Assign(var, ir.Op(name="put", args=(board, at, ir.Const() as value))),
        ) if (cell, at, board) == (loop.vars[0], place, var) and digits(var.type):
            return None if place.mutable else (var, mask, value)
    return None


def _assigned(block: ir.Block) -> list[ir.Var]:
    nodes = ir.walk(*block)
    return list(dict.fromkeys(n.var for n in nodes if isinstance(n, ir.Assign | ir.Choose)))
