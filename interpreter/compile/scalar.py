"""The intermediate form as Python source, for one state at a time.

Nothing that the user wrote reaches the source: variables are numbered, and every constant other
than a plain number is passed in by reference.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from ..check import forms, ir, types, values
from ..check.primitives import PRIMITIVES
from ..core.errors import InputError
from ..diagnostics.diagnostic import Diagnostic
from ..runtime import lists, rewriting
from ..runtime.chance import Weighted
from ..runtime.failure import WorldError
from ..runtime.grid import grid
from . import inplace
from .knowledge import Knowledge

_LONGEST_INLINE = 300  # Python's own parser allows only so many nested brackets
_LARGEST_LOOK_UP = 4096
_FEW_ENTRIES = 8


class Function:
    """One Python function, written line by line and then compiled."""

    def __init__(self, *parameters: str, doing: str = "") -> None:
        self._header = f"def run({', '.join(parameters)}):"
        self.doing = doing  # for the message of a failure in what is written next
        self._lines: list[str] = []
        self._names: dict[ir.Var, str] = {}
        self._fresh = (f"v{number}" for number in itertools.count())
        self._namespace: dict[str, Any] = {"lists": lists, "rewriting": rewriting}
        self._references: dict[int, str] = {}
        self._known = Knowledge()
        self._open: list[ir.Var] = []  # held as Python lists for the length of a loop

    def compile(self) -> Callable[..., Any]:
        try:
            exec("\n ".join([self._header, *self._lines, "pass"]), self._namespace)
        except (SyntaxError, RecursionError, MemoryError):
            raise InputError("the program nests too many loops or conditions to compile") from None
        function: Callable[..., Any] = self._namespace["run"]
        return function

    def line(self, text: str) -> None:
        self._lines.append(text)

    def name(self, var: ir.Var) -> str:
        if var not in self._names:
            self._names[var] = next(self._fresh)
        return self._names[var]

    def packed(self, vars: Sequence[ir.Var]) -> str:
        return f"({''.join(f'{self.name(var)}, ' for var in vars)})"

    def reference(self, thing: Any) -> str:
        if thing is None or (type(thing) in (bool, int) and 0 <= thing < 1 << 256):
            return repr(thing)
        if id(thing) not in self._references:
            name = self._references[id(thing)] = next(self._fresh)
            self._namespace[name] = thing
        return self._references[id(thing)]

    @contextmanager
    def _apart(self, test: str = "True", outcome: bool = True) -> Iterator[list[str]]:
        """Collects the lines that run only after a test had an outcome, for the caller to place."""
        outer, self._lines = self._lines, []
        known, self._known.values = self._known.values, dict(self._known.values)
        self._known.assume(test, outcome)
        yield self._lines
        self._lines, self._known.values = outer, known

    @contextmanager
    def only_if(self, test: str) -> Iterator[None]:
        with self._apart() as lines:
            yield
        self._suite(f"if {test}:", lines)

    def _suite(self, header: str, lines: list[str]) -> None:
        self._lines += [header, *(f" {line}" for line in lines or ["pass"])]

    def _branch(self, test: str, yes: list[str], no: list[str]) -> None:
        self._suite(f"if {test}:", yes)
        alone = (
            no and no[0].startswith("if ") and all(line.startswith((" ", "el")) for line in no[1:])
        )
        if alone:  # a long chain stays flat
            self._lines += [f"el{no[0]}", *no[1:]]
        elif no:
            self._suite("else:", no)

    def _held(self, code: str) -> str:
        if code.isalnum():
            return code
        name = next(self._fresh)
        self.line(f"{name} = {code}")
        return name

    # Statements

    def block(self, body: ir.Block) -> None:
        for table, run in itertools.groupby(body, _table_written):
            statements = list(run)
            if table and len(statements) > 1 and table not in self._open:
                self._write_entries(table, statements)
            else:
                for statement in statements:
                    self._statement(statement)

    def _write_entries(self, table: ir.Var, puts: list[ir.Stmt]) -> None:
        """Several writes to one table share one copy of it."""
        entries = self._held(f"list({self.name(table)})")
        for put in puts:
            _, position, value = ir.children(ir.children(put)[0])
            self.line(f"{entries}[{self._atom(position)}] = {self._atom(value)}")
        self._assign(table, f"tuple({entries})")

    def _atom(self, node: ir.Expr | ir.Stmt) -> str:
        assert isinstance(node, ir.Const | ir.Var)
        return self.expression(node)

    def _assign(self, var: ir.Var, code: str) -> None:
        self._known.forget(self.name(var))
        self.line(f"{self.name(var)} = {code}")

    def _lines_of(self, body: ir.Block, test: str = "True", outcome: bool = True) -> list[str]:
        with self._apart(test, outcome) as lines:
            self.block(body)
        return lines

    def _forget_changes(self, body: ir.Block) -> None:
        for node in ir.walk(*body):
            if isinstance(node, ir.Assign | ir.Choose):
                self._known.forget(self.name(node.var), same_length=node.var in self._open)

    def _if(self, node: ir.If) -> None:
        match node:
            case ir.If(
                ir.Cond(test=first, yes=ir.Let() as second, no=ir.Const(value=False)), yes, ()
            ):
                # What the second test names stays in sight of the body.
                node = ir.If(first, (ir.If(second, yes, ()),), ())
        test = self.expression(node.test)
        self._branch(test, self._lines_of(node.yes, test), self._lines_of(node.no, test, False))
        self._forget_changes(node.yes + node.no)

    def _statement(self, node: ir.Stmt) -> None:
        match node:
            case ir.Assign(var, ir.Op(name="put", args=(_, at, value))) if var in self._open:
                self.line(f"{self.name(var)}[{self.expression(at)}] = {self.expression(value)}")
                self._known.forget(self.name(var), same_length=True)
            case ir.Assign():
                self._assign(node.var, self.expression(node.value))
            case ir.If():
                self._if(node)
            case ir.For():
                self._for(node)
            case ir.Choose():
                self._assign(node.var, f"choose({self._options(node)})")
            case ir.Do():
                self.line(self.expression(node.value))

    def _for(self, node: ir.For) -> None:
        header, outside = self._loop(node), self._open
        opened = [var for var in inplace.only_indexed(node) if var not in outside]
        for var in opened:
            self._assign(var, f"list({self.name(var)})")
        self._open = outside + opened
        self._forget_changes(node.body)
        with self._apart() as lines:
            for test in inplace.bounds_held(node, self._open):
                self._known.assume(self.expression(test), True)
            self.block(node.body)
        self._suite(f"{header}:", lines)
        self._open = outside
        for var in opened:
            self._assign(var, f"tuple({self.name(var)})")

    def _options(self, node: ir.Choose) -> str:
        if node.weights is None:
            return self.expression(node.options)
        if isinstance(node.options, ir.Const) and isinstance(node.weights, ir.Const):
            return self.reference(Weighted(node.options.value, node.weights.value))
        return self._call(self.reference(Weighted), [node.options, node.weights])

    def _loop(self, node: ir.Each | ir.For) -> str:
        codes = ", ".join([self.source(node, source) for source in node.sources])
        self._names.update(zip(node.vars, self._fresh, strict=False))
        names = ", ".join(map(self.name, node.vars))
        return f"for {names} in {codes if len(node.sources) == 1 else f'zip({codes})'}"

    def source(self, loop: ir.Each | ir.For, source: ir.Expr) -> str:
        """What the loop runs over. A subclass may count its turns."""
        if isinstance(loop, ir.For) and isinstance(source, ir.Op) and source.name == "range":
            low, high = map(self.expression, source.args)
            return f"range({low}, {high} + 1)"
        return self.expression(source)

    # Expressions

    def expression(self, node: ir.Expr) -> str:
        """Code that needs no brackets around it. What must come first is written as lines."""
        code = self._known.recall(self._expression(node))
        return self._held(code) if len(code) > _LONGEST_INLINE else code

    def _expression(self, node: ir.Expr) -> str:
        match node:
            case ir.Const():
                return self.reference(node.value)
            case ir.Var():
                return self.name(node)
            case ir.Op():
                return self._look_up(node) or self._primitive(node)
            case ir.Cond():
                return self._conditional(node)
            case ir.Let():
                self._names[node.var] = self._named(node.value)
                return self.expression(node.body)
            case ir.Each():
                return self._each(node)
            case ir.Fail():
                return self._call(
                    self.reference(functools.partial(fail, node, self.doing)), node.values
                )
            case ir.Host():
                return self._held(self._call(f"host({self.reference(node)})", node.args))

    def _named(self, node: ir.Expr) -> str:
        code = self.expression(node)
        name = self._held(code)
        if name != code:
            self._known.remember(code, name)
        return name

    def _call(self, callee: str, args: Sequence[ir.Expr]) -> str:
        return f"{callee}({', '.join([self.expression(arg) for arg in args])})"

    def _look_up(self, node: ir.Op) -> str | None:
        """An operation on one cell and constants becomes a table of its results."""
        varying = [arg for arg in node.args if not isinstance(arg, ir.Const)]
        if len(varying) != 1 or node.name not in ("neighbour", "has", "single", "row", "col"):
            return None
        cell = varying[0]
        if not isinstance(cell.type, types.Cell) or types.size(cell.type) > _LARGEST_LOOK_UP:
            return None
        constants = tuple(arg.value if isinstance(arg, ir.Const) else None for arg in node.args)
        results = _for_every_cell(primitive(node), constants, types.size(cell.type))
        return f"{self.reference(results)}[{self.expression(cell)}]"

    def _primitive(self, node: ir.Op) -> str:
        match node:
            case ir.Op(name="count", args=(ir.Op(name="cells", args=(board, value)),)):
                return self._call(f"{self.expression(board)}.count", [value])
            case ir.Op(name="has", args=(mask, cell)) if types.size(mask.type) <= _LARGEST_LOOK_UP:
                # Shifting the mask would copy all of it.
                bit = self.expression(ir.Op(mask.type, "single", (cell,)))
                return f"({self.expression(mask)} & {bit} != 0)"
            case ir.Op(name="put", args=(table, ir.Const(value=at), value)) if (
                0 < types.size(table.type) <= _FEW_ENTRIES
            ):  # quicker than to join slices
                old, new = self._named(table), self.expression(value)
                entries = (new if i == at else f"{old}[{i}]" for i in range(types.size(table.type)))
                return f"({', '.join(entries)},)"
            case ir.Op(name="field", args=(record, field)):  # its other fields are often read next
                return self.apply(node, [self._named(record), self.expression(field)])
            case ir.Op(name="neighbour", args=(cell, way)) if isinstance(
                on := cell.type, types.Cell
            ):
                onward = self.reference(grid(on.rows, on.cols, on.wraps).neighbours)
                return f"{onward}[{self.expression(way)}][{self.expression(cell)}]"
            case ir.Op(name="any" | "all", args=(ir.Each() as each,)):
                return self._search(each, node.name == "any")
            case ir.Op(name="is_none", args=(value,)):
                name = self._named(value)
                literal = not name.startswith("v")
                return str(name == "None") if literal else self.apply(node, [name])
            case ir.Op(name="not", args=(value,)):
                return self._known.negated(self.expression(value))
        return self.apply(node, [self.expression(arg) for arg in node.args])

    def apply(self, node: ir.Op, codes: list[str]) -> str:
        lowerings = PRIMITIVES[node.name]
        template = (node.type == types.FLOAT and lowerings.python_for_float) or lowerings.python
        if template == "{0}":
            return codes[0]
        codes = [
            self._held(code) if template.count(f"{{{i}}}") > 1 else code
            for i, code in enumerate(codes)
        ]
        if template.startswith("{0}."):  # a bare number takes no `.method`
            codes[0] = f"({codes[0]})"
        fields = {"args": "".join(f"{code}, " for code in codes), "size": types.size(node.type)}
        if "{grid}" in template:
            on = next(filter(None, (types.grid_of(part.type) for part in (*node.args, node))))
            fields["grid"] = self.reference(grid(on.rows, on.cols, on.wraps))
        return f"({template.format(*codes, **fields)})"

    def _conditional(self, node: ir.Cond) -> str:
        test = self.expression(node.test)
        if test in ("True", "False"):
            return self.expression(node.yes if test == "True" else node.no)
        with self._apart(test) as before_yes:
            yes = self.expression(node.yes)
        with self._apart(test, False) as before_no:
            no = self.expression(node.no)
        if before_no and before_no[-1].lstrip().startswith(f"{no} = "):  # so a chain stays flat
            self._branch(test, [*before_yes, f"{no} = {yes}"], before_no)
            return no
        if before_yes or before_no:
            name = next(self._fresh)
            self._branch(test, [*before_yes, f"{name} = {yes}"], [*before_no, f"{name} = {no}"])
            return name
        if no == "False":
            return self._known.joined(test, "and", yes)
        if yes == "True":
            return self._known.joined(test, "or", no)
        return f"({yes} if {test} else {no})"

    def _search(self, node: ir.Each, sought: bool) -> str:
        """`any` or `all` with no list. Every item is computed, as one may fail."""
        header, result = self._loop(node), next(self._fresh)
        self.line(f"{result} = {not sought}")
        test = node.item if sought else forms.negate(node.item)
        with self._apart() as body:
            found = self.expression(forms.both(node.keep, test) if node.keep else test)
            self._suite(f"if {found}:", [f"{result} = {sought}"])
        self._suite(f"{header}:", body)
        return result

    def _each(self, node: ir.Each) -> str:
        header = self._loop(node)
        with self._apart() as before_keep:
            keep = self.expression(node.keep) if node.keep else "True"
        with self._apart(keep) as before_item:
            item = self.expression(node.item)
        if not before_keep and not before_item:
            return f"tuple([{item} {header} if {keep}])"
        items = self._held("[]")
        with self._apart() as body:
            self._lines += before_keep
            self._suite(f"if {keep}:", [*before_item, f"{items}.append({item})"])
        self._suite(f"{header}:", body)
        return f"tuple({items})"


@functools.lru_cache(maxsize=256)
def _for_every_cell(
    apply: Callable[..., Any], constants: tuple[int | None, ...], cells: int
) -> tuple[Any, ...]:
    """The cell stands where the constants have None."""
    return tuple(apply(*[cell if c is None else c for c in constants]) for cell in range(cells))


def _table_written(node: ir.Stmt) -> ir.Var | None:
    match node:
        case ir.Assign(var, ir.Op(name="put", args=(table, *rest))) if table is var:
            return var if all(isinstance(each, ir.Const | ir.Var) for each in rest) else None
    return None


def fail(node: ir.Fail, doing: str, *shown: Any) -> NoReturn:
    message, *rest = node.message.split("{}", len(shown))
    for expr, value, after in zip(node.values, shown, rest, strict=True):
        message += values.show(expr.type, value) + after
    raise WorldError(Diagnostic(message, node.span), doing)


def primitive(node: ir.Op) -> Callable[..., Any]:
    """The operation as a function of its arguments' values."""
    return _primitive(node.name, node.type, tuple(arg.type for arg in node.args))


@functools.lru_cache(maxsize=4096)
def _primitive(name: str, type: types.Type, takes: tuple[types.Type, ...]) -> Callable[..., Any]:
    parameters = [f"p{i}" for i in range(len(takes))]
    function = Function(*parameters)
    node = ir.Op(type, name, tuple(ir.Var(each, "") for each in takes))
    function.line(f"return {function.apply(node, parameters)}")
    return function.compile()
