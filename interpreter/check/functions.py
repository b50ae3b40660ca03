"""Functions and operators. Each is checked afresh, and written out, wherever it is called."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..diagnostics.diagnostic import DslError, error
from ..diagnostics.source import Span
from ..syntax import tree
from . import calls, expressions, forms, ir, statements, typenames, types
from .convert import convert, fitted, on_grid, unify
from .ir import Expr, Var
from .scope import Closure, NamedType, Scope, Variable
from .types import BOOL, List, Type


def gives_value(function: tree.Function) -> bool:
    return function.result is not None or any(map(_returns, function.body))


def _returns(statement: tree.Stmt) -> bool:
    if isinstance(statement, tree.If):
        return any(map(_returns, statement.yes + statement.no))
    return isinstance(statement, tree.Command) and statement.word == "return"


def parameter_type(parameter: tree.Parameter, scope: Scope) -> Type:
    if parameter.type is not None:
        return typenames.resolve(parameter.type, scope)
    if parameter.default is None:
        name = parameter.name.text
        raise error(f"the parameter `{name}` needs a type", parameter.span, f"write `{name}: TYPE`")
    return expressions.declared(parameter.default, None, scope).type


@contextmanager
def _entering(closure: Closure, caller: Scope, span: Span) -> Iterator[Scope]:
    running = caller.checker.calls
    if any(function is closure.function for function in running):
        title = f"`{closure.function.name.text}` calls itself"
        raise error(title, span, "there is no recursion, so that every step ends")
    scope = closure.scope.inner(caller.place)
    scope.guessing, scope.any_grid = caller.guessing, caller.any_grid
    scope.has_arguments = caller.has_arguments
    running.append(closure.function)
    try:
        yield scope
    finally:
        running.pop()


def _written_arguments(function: tree.Function, node: tree.Call) -> dict[str, tree.Expr]:
    names = [each.name.text for each in function.parameters]
    optional = [each.name.text for each in function.parameters if each.default is not None]
    return calls.bind(node, names, optional)


def _pass_arguments(
    function: tree.Function, node: tree.Call, caller: Scope, scope: Scope
) -> forms.Bindings:
    written, bindings = _written_arguments(function, node), forms.Bindings()
    for parameter in function.parameters:
        type, argument = parameter_type(parameter, scope), written.get(parameter.name.text)
        source, where = (argument, caller) if argument else (parameter.default, scope)
        assert source is not None
        value = fitted(type, expressions.infer(source, where, type), source.span, caller)
        bindings.bind(value, scope.variable(parameter.name, value.type, "a parameter"))
    _settle_grid(scope, [value for _, value in bindings.pairs])
    return bindings


def _settle_grid(scope: Scope, arguments: Sequence[Expr]) -> None:
    """Where `Cell` stands for any grid, in this call it stands for that of the arguments."""
    if scope.find("Cell") == NamedType(types.ANY_CELL) and (grid := _grid_among(arguments)):
        scope.names["Cell"] = NamedType(grid)


def _grid_among(arguments: Sequence[Expr]) -> types.Cell | None:
    return next(filter(None, (types.grid_of(value.type) for value in arguments)), None)


def call(closure: Closure, node: tree.Call, caller: Scope) -> Expr:
    function = closure.function
    if not gives_value(function):
        title = f"`{function.name.text}` has statements and gives no value"
        raise error(title, node.span, "call it on a line of its own")
    scope = closure.scope.inner()
    bindings = _pass_arguments(function, node, caller, scope)
    with _entering(closure._replace(scope=scope), caller, node.span) as inner:
        return bindings.around(_result(function, function.body, inner))


def call_procedure(closure: Closure, node: tree.Call, caller: Scope) -> list[ir.Stmt]:
    scope = closure.scope.inner()
    bindings = _pass_arguments(closure.function, node, caller, scope)
    with _entering(closure._replace(scope=scope), caller, node.span) as inner:
        return [*bindings.statements(), *statements.block(closure.function.body, inner)]


def check_alone(closure: Closure) -> None:
    """Finds the mistakes of a function that nothing may ever call."""
    function = closure.function
    with _entering(closure, closure.scope, function.span) as scope:
        scope.any_grid = True
        _declare(function.parameters, scope)
        if gives_value(function):
            _result(function, function.body, scope)
        else:
            statements.block(
                function.body, scope.inner("action" if scope.episode else "experiment")
            )


def _declare(parameters: Sequence[tree.Parameter], scope: Scope) -> tuple[Var, ...]:
    return tuple(
        scope.variable(each.name, parameter_type(each, scope), "a parameter") for each in parameters
    )


def _result(function: tree.Function, body: tree.Block, scope: Scope) -> Expr:
    declared = function.result and typenames.resolve(function.result, scope)
    value = value_of(body, scope, declared, function.name.span)
    last = body[-1]
    span = last.values[0].span if isinstance(last, tree.Command) else function.name.span
    return fitted(declared, value, span, scope) if declared else value


def value_of(body: tree.Block, outer: Scope, hint: Type | None, owner: Span) -> Expr:
    """A block of `let`, `if` and `return` as one expression."""
    scope, bindings = outer.inner(), forms.Bindings()
    for position, statement in enumerate(body):
        rest = body[position + 1 :]
        if rest and _ends(statement):
            raise error("this comes after `return`, so it never runs", rest[0].span)
        match statement:
            case tree.Let():
                value = expressions.declared(statement.value, statement.type, scope)
                bindings.bind(value, scope.variable(statement.name, value.type, "a `let`"))
            case tree.Command(word="return"):
                return bindings.around(expressions.infer(statement.values[0], scope, hint))
            case tree.If():
                return bindings.around(_branches(statement, rest, scope, hint, owner))
            case tree.Fit():
                raise error("`fit` belongs at the top of a `terminal`", statement.span)
            case _:
                title = "a function that gives a value holds only `let`, `if` and `return`"
                raise error(title, statement.span, "a comprehension can take the place of a loop")
    raise error(f"{forms.quoted(owner)} can end without a `return`", owner)


def _branches(
    node: tree.If, rest: tree.Block, scope: Scope, hint: Type | None, owner: Span
) -> Expr:
    test = expressions.expect(node.test, BOOL, scope)
    blocks = [each if each and _ends(each[-1]) else each + rest for each in (node.yes, node.no)]
    yes, no = unify([(value_of(each, scope, hint, owner), node.span) for each in blocks], scope)
    return ir.Cond(yes.type, test, yes, no)


def _ends(statement: tree.Stmt) -> bool:
    if isinstance(statement, tree.If):
        return all(block and _ends(block[-1]) for block in (statement.yes, statement.no))
    return _returns(statement)


def operator(closure: Closure) -> ir.Operator:
    """An operator as the table holds it: for any grid, with its `fit` lines apart."""
    function = closure.function
    with _entering(closure, closure.scope, function.span) as scope:
        scope.any_grid = True
        family = _declare(function.family, scope)
        fitting = scope.inner()
        collections = tuple(
            fitting.variable(each.name, List(parameter_type(each, scope)), "a parameter")
            for each in (function.parameters if function.word == "terminal" else ())
        )
        fits, labels = [], Var(List(BOOL), "labels")
        if fitting.find(labels.name) is None:
            fitting.names[labels.name] = Variable(labels, "the labels")
        for fit in _fits(function):
            value = expressions.declared(fit.value, None, fitting)
            fits.append((fitting.variable(fit.name, value.type, "fitted"), value))
            scope.declare(fit.name, fitting.names[fit.name.text])
        if any(labels in ir.free_vars(value) for _, value in fits):
            collections += (labels,)
        parameters = _declare(function.parameters, scope)
        body = _result(function, function.body[len(fits) :] or function.body, scope)
    name = function.name.text
    return ir.Operator(name, family, parameters, collections, tuple(fits), body, function.name.span)


def _fits(function: tree.Function) -> list[tree.Fit]:
    fits = []
    for statement in function.body if function.word == "terminal" else ():
        if not isinstance(statement, tree.Fit):
            break
        fits.append(statement)
    return fits


def call_operator(
    overloads: Sequence[Closure], constants: Sequence[tree.Expr], node: tree.Call, caller: Scope
) -> Expr:
    written = {id(each.value): expressions.infer(each.value, caller) for each in node.arguments}
    accepted, failures = [], []
    for closure in overloads:
        try:
            accepted.append((closure, _accept(closure, node, written, caller)))
        except DslError as failure:
            failures.append(failure)
    if len(failures) == len(overloads) == 1:
        raise failures[0]
    name, given = forms.quoted(node.callee.span), ", ".join(str(v.type) for v in written.values())
    if not accepted:
        raise error(f"no {name} takes ({given})", node.span)
    if len(accepted) > 1:
        hint = "name its library, as in `Library.Operator(...)`"
        raise error(f"more than one {name} takes ({given})", node.span, hint)
    return _write_out(*accepted[0], constants, node, caller)


def _accept(
    closure: Closure, node: tree.Call, written: dict[int, Expr], caller: Scope
) -> list[Expr]:
    arguments = _written_arguments(closure.function, node)
    accepted = []
    for parameter in closure.function.parameters:
        argument = arguments[parameter.name.text]
        type = parameter_type(parameter, closure.scope.inner())
        value = written[id(argument)]
        if type == types.MASK and isinstance(types.plain(value.type), types.Cell):
            value = forms.mask_of(value)  # as `induce` sees a sensor that shows a cell
        accepted.append(fitted(type, value, argument.span, caller))
    return accepted


def _write_out(
    closure: Closure,
    arguments: list[Expr],
    constants: Sequence[tree.Expr],
    node: tree.Call,
    caller: Scope,
) -> Expr:
    function, checked = closure.function, operator(closure)
    frozen = [*checked.family, *(var for var, _ in checked.fits)]
    if len(constants) != len(frozen):
        braces = f"{{{', '.join(var.name for var in frozen)}}}" if frozen else ""
        raise error(f"write this as `{checked.name}{braces}(...)`", node.callee.span)
    grid = _grid_among(arguments)
    values = []
    for var, written in zip(frozen, constants, strict=True):
        wanted = on_grid(var.type, grid)
        values.append(
            convert(expressions.infer(written, caller, wanted), wanted, written.span, caller)
        )
    names = [each.name for each in function.family] + [each.name for each in _fits(function)]
    names += [each.name for each in function.parameters]
    with _entering(closure, caller, node.span) as scope:
        _settle_grid(scope, arguments)
        bindings = forms.Bindings()
        for name, value in zip(names, [*values, *arguments], strict=True):
            bindings.bind(value, scope.variable(name, value.type, "a parameter"))
        return bindings.around(_result(function, function.body[len(checked.fits) :], scope))
