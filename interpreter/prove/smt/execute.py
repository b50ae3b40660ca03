"""Running the intermediate form on terms: every path at once."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ...check import ir, types
from ...check.primitives import PRIMITIVES
from ...core.budget import Allowance, TooHardError
from ...runtime.grid import grid
from . import grids, lists, shapes, terms
from .shapes import DeadEndError, Items, Value
from .terms import Scalar, Term

_MODULES = {"grids": grids, "lists": lists, "shapes": shapes, "terms": terms}
# These may move floats about or count them, and never look at one.
_BLIND: tuple[str, ...] = (
    "cast",
    "is_none",
    "get",
    "put",
    "fill",
    "table",
    "entries",
    "list",
    "len",
    "flatten",
)
_BLIND += ("join", "slice", "record", "field")

Variables = dict[ir.Var, Value]


class Execution:
    """Holds the variables, the condition under which the run has failed, and its choices.

    Where the run has failed, the variables may hold anything.
    """

    def __init__(self, variables: Mapping[ir.Var, Value], allowance: Allowance) -> None:
        self.variables = dict(variables)
        self.choices: list[Term] = []
        self._allowance = allowance
        self._path: list[Scalar] = []
        self._failures: list[Scalar] = []

    @property
    def fails(self) -> Scalar:
        return terms.some(self._failures)

    def run(self, body: ir.Block) -> None:
        self._given(1, functools.partial(self._block, body))

    def evaluate(self, node: ir.Expr) -> Value:
        """None if it always fails."""
        return self._given(1, functools.partial(self._value, node))

    def _given(self, test: Scalar, work: Callable[[], Any]) -> Any:
        """The result of work that is done only where the test holds; None at a dead end."""
        if test == 0:
            return None
        self._allowance.check()
        self._path.append(test)
        try:
            return work()
        except DeadEndError:
            return None
        finally:
            self._path.pop()

    # Statements

    def _block(self, body: ir.Block) -> Variables:
        for node in body:
            match node:
                case ir.Assign():
                    self.variables[node.var] = self._value(node.value)
                case ir.If():
                    self._branch(self._value(node.test), node.yes, node.no)
                case ir.For():
                    for guard in self._turns(node.vars, node.sources):
                        self._branch(guard, node.body, ())
                case ir.Choose():
                    self.variables[node.var] = self._choice(self._options(node))
                case ir.Do():
                    self._value(node.value)
        return self.variables

    def _branch(self, test: Scalar, yes: ir.Block, no: ir.Block) -> None:
        if isinstance(test, int):
            self._block(yes if test else no)
            return
        before, ends = self.variables, []
        for taken, body in (test, yes), (terms.negate(test), no):
            self.variables = dict(before)
            ends.append(self._given(taken, functools.partial(self._block, body)))
        if ends == [None, None]:
            raise DeadEndError
        first, second = (end or {} for end in ends)
        self.variables = {
            var: shapes.merge(test, first.get(var), second.get(var)) for var in first | second
        }

    def _turns(self, vars: Sequence[ir.Var], sources: Sequence[ir.Expr]) -> Iterator[Scalar]:
        """Sets the variables for each turn of a loop, and gives the condition for that turn."""
        walked: list[Items] = [self._value(source) for source in sources]
        if len({items.guards for items in walked}) > 1:
            walked = [shapes.packed(items) for items in walked]
        columns = (items.values for items in walked)
        for guard, *turn in zip(walked[0].guards, *columns, strict=False):
            self.variables.update(zip(vars, turn, strict=True))
            yield guard

    def _options(self, node: ir.Choose) -> Items:
        """Weights matter only where they rule an option out."""
        options: Items = self._value(node.options)
        if node.weights is None:
            return options
        if isinstance(node.weights, ir.Const):
            weights = tuple(int(weight > 0) for weight in node.weights.value)
        elif has_float(node.weights.type):
            raise TooHardError("the world computes its chances as floats")
        else:
            weights = lists.entries(self._value(node.weights))
        pairs = zip(shapes.packed(options).pairs(), weights, strict=False)
        return shapes.guarded((terms.both(g, terms.less(0, w)), value) for (g, value), w in pairs)

    def _choice(self, options: Items) -> Value:
        count = len(options.values)
        choice = terms.variable(0, max(count - 1, 0))
        self.choices.append(choice)
        low = options.values[0] if count else None
        if isinstance(low, int) and options == shapes.listed(range(low, low + count)):
            return terms.add(choice, low)
        # A choice of an absent item counts as one of the first that is present.
        picked = [
            (terms.both(guard, terms.equal(choice, i)), value)
            for i, (guard, value) in enumerate(options.pairs())
        ]
        gaps = any(guard != 1 for guard in options.guards)
        return shapes.first_of([*picked, *(options.pairs() if gaps else ())])

    # Expressions

    def _value(self, node: ir.Expr) -> Value:
        match node:
            case ir.Var():
                return self.variables[node]
            case ir.Const():
                return _constant(node)
            case ir.Op():
                self._allowance.check()
                return _primitive(node)(*[self._value(arg) for arg in node.args])
            case ir.Cond():
                return self._conditional(node)
            case ir.Let():
                self.variables[node.var] = self._value(node.value)
                return self._value(node.body)
            case ir.Each():
                return shapes.guarded(self._each(node))
        assert isinstance(node, ir.Fail)
        self._failures.append(terms.every(self._path))
        raise DeadEndError

    def _value_given(self, test: Scalar, node: ir.Expr) -> Value:
        return self._given(test, functools.partial(self._value, node))

    def _conditional(self, node: ir.Cond) -> Value:
        test = self._value(node.test)
        if isinstance(test, int):
            return self._value(node.yes if test else node.no)
        yes, no = self._value_given(test, node.yes), self._value_given(terms.negate(test), node.no)
        return shapes.first_of([(test, yes), (terms.negate(test), no)])

    def _each(self, node: ir.Each) -> Iterator[tuple[Scalar, Value]]:
        for guard in self._turns(node.vars, node.sources):
            if node.keep is not None:
                guard = terms.both(guard, self._value_given(guard, node.keep) or 0)
            if (item := self._value_given(guard, node.item)) is not None:
                yield guard, item


@functools.lru_cache(maxsize=1024)
def _constant(node: ir.Const) -> Value:
    return shapes.lift(node.type, node.value)


def has_float(type: types.Type) -> bool:
    if isinstance(type, types.Struct):
        return any(map(has_float, type.fields))
    item = types.inner(type)
    return has_float(item) if item else type == types.FLOAT


@functools.lru_cache(maxsize=4096)
def _primitive(node: ir.Op) -> Callable[..., Value]:
    if node.type == types.FLOAT:  # stands for any number; no state or reading depends on it
        return lambda *_: 1
    if node.name not in _BLIND and any(has_float(arg.type) for arg in node.args):
        raise TooHardError("the world compares floats")
    on = next(filter(None, (types.grid_of(part.type) for part in (*node.args, node))), None)
    lowering = _lowering(node.name, len(node.args))
    return functools.partial(lowering, node.type, on and grid(on.rows, on.cols, on.wraps))


@functools.cache
def _lowering(name: str, arity: int) -> Callable[..., Value]:
    parameters = [f"p{i}" for i in range(arity)]
    args = "".join(f"{parameter}, " for parameter in parameters)
    fields = {"args": args, "size": "size(type)", "type": "type", "grid": "grid"}
    body = PRIMITIVES[name].smt.format(*parameters, **fields)
    function: Callable[..., Value] = eval(
        f"lambda type, grid, {args}: {body}", {**_MODULES, "size": types.size}
    )
    return function
