"""What only an experiment can do: make worlds, call engines, expect and show."""

from __future__ import annotations

from typing import NamedTuple

from ..diagnostics.diagnostic import DslError, error, suggest
from ..diagnostics.source import Span
from ..syntax import tree
from . import (
    arguments,
    calls,
    expressions,
    forms,
    ir,
    lineage,
    maps,
    operations,
    past,
    readings,
    types,
    worlds,
)
from .convert import as_map, convert, mismatch
from .ir import Expr, Host
from .scope import (
    Drawn,
    Operators,
    Scope,
    ValueMistakeError,
    Variable,
    WorldTemplate,
    check_size,
    is_constant,
)
from .signatures import (
    BOX,
    CALLS,
    CONCEPT,
    CONDITION,
    EXAMPLES,
    FIELDS,
    MODEL,
    OPERATORS,
    UNREAD,
    WORLD,
)
from .types import BOOL, Record, Type


class Quote(NamedTuple):
    """An expression kept as written, to be checked again once its world is known."""

    node: tree.Expr
    scope: Scope


def _check_place(span: Span, scope: Scope) -> None:
    if scope.place != "experiment":
        raise error(f"{forms.quoted(span)} can be used only in an experiment", span)


def declared_thing(entry: WorldTemplate | Operators | Drawn, node: tree.Call, scope: Scope) -> Expr:
    _check_place(node.callee.span, scope)
    if isinstance(entry, WorldTemplate):
        return _world(entry, node, scope)
    calls.bind(node, ())
    if isinstance(entry, Operators):
        return Host(OPERATORS, "operators", (), (), node.span, entry.library)
    return Host(EXAMPLES, "drawn", (), (), node.span, entry)


def _world(template: WorldTemplate, node: tree.Call, scope: Scope) -> Expr:
    parameters = [each.written for each in lineage.parameters(template)]
    optional = [each.name.text for each in parameters if each.default is not None]
    written = calls.bind(node, [each.name.text for each in parameters], optional)
    passed: dict[str, Expr] = {}

    def known(name: str, type: Type) -> ir.Const | None:
        span = written[name].span
        value = passed[name] = _world_argument(written[name], type, scope)
        if not is_constant(value):
            return None
        return scope.constant(as_map(value, span, scope) if type == types.MAP else value, span)

    instance = worlds.instantiate(template, arguments.read(template, written, known))
    type = Record(WORLD.name, instance)
    return Host(type, "world", tuple(passed), tuple(passed.values()), node.span, template)


def _world_argument(node: tree.Expr, type: Type, scope: Scope) -> Expr:
    if type != types.MAP:
        return expressions.expect(node, type, scope)
    value = expressions.infer(node, scope, maps.LEVEL)
    if not is_constant(value) and (value.type == types.TEXT or types.is_drawable(value.type)):
        return value  # read as a map when the experiment runs
    return convert(value, maps.LEVEL, node.span, scope)


def call(name: str, node: tree.Call, scope: Scope) -> Expr:
    _check_place(node.callee.span, scope)
    signature = CALLS[name]()
    parameters = {**signature.required, **signature.optional}
    written = calls.bind(node, list(parameters), signature.optional)
    passed: dict[str, Expr] = {}
    subject = None  # the world that the call is about
    for parameter in (each for each in parameters if each in written):
        if parameters[parameter] == CONDITION:
            sensed = readings.Sensed(subject, scope) if _is_machine(passed) else None
            passed[parameter] = _condition(written[parameter], subject, sensed, scope)
        else:
            passed[parameter] = _argument(written[parameter], parameters[parameter], scope)
            subject = subject or getattr(passed[parameter].type, "origin", None)
    aimless = "maximise" in written  # rewards may stand in for a goal
    for goal in (each for each in parameters if parameters[each] == CONDITION and not aimless):
        if goal not in written and subject and not subject.has_goal:
            hint = f"give it one, or pass `{goal} = ...`"
            raise error(f"the world `{subject.world.name}` has no `goal`", node.span, hint)
        if goal not in written and not subject and _is_machine(passed):
            hint = f'pass `{goal} = output == "..."`'
            raise error("a machine from a file has no `goal`", node.span, hint)
    result = signature.result
    result = Record(result.name, subject or result.origin) if isinstance(result, Record) else result
    return Host(result, name, tuple(passed), tuple(passed.values()), node.span)


def _is_machine(passed: dict[str, Expr]) -> bool:
    """Whether the call is about something that shows only its sensors."""
    return any(each.type in (MODEL, BOX) for each in passed.values())


def _argument(node: tree.Expr, wanted: Type | tuple[Type, ...], scope: Scope) -> Expr:
    if isinstance(wanted, types.Enum) and _is_swept_option(node, wanted, scope):
        return expressions.infer(node, scope)
    if not isinstance(wanted, tuple):
        return expressions.expect(node, wanted, scope)
    value = expressions.infer(node, scope)
    if types.plain(value.type) not in wanted:
        raise mismatch(value.type, " or ".join(map(str, wanted)), node.span)
    return convert(value, types.plain(value.type), node.span, scope)


def _is_swept_option(node: tree.Expr, options: types.Enum, scope: Scope) -> bool:
    """A variable of the user's own enumeration will do, if it names only these options."""
    entry = scope.find(node.text) if isinstance(node, tree.Name) else None
    type = entry.var.type if isinstance(entry, Variable) else None
    return isinstance(type, types.Enum) and set(type.members) <= set(options.members)


def _condition(
    node: tree.Expr, subject: worlds.Instance | None, sensed: readings.Sensed | None, scope: Scope
) -> Expr:
    inner = worlds.read_in(subject, scope) if subject else scope
    inner = sensed.scope if sensed else inner
    names = [leaf for leaf in tree.leaves(node) if isinstance(leaf, tree.Name)]
    for name in names if subject else ():
        changing = name.text in inner.sensors or isinstance(inner.names.get(name.text), Variable)
        if changing and scope.variable_named(name.text):
            title = f"`{name.text}` is both the world's and the experiment's"
            raise error(title, name.span, "give the experiment's variable another name")
    try:
        with past.allowed(inner):
            value = expressions.infer(node, inner)
        if types.plain(value.type) == CONCEPT:
            return convert(value, CONCEPT, node.span, inner)
        test = pure_test(value, node.span, inner)
    except DslError as failure:
        # The world's true arguments, or a saved model's sensors, may mend this; the run will tell.
        by_value = not failure.diagnostics or type(failure) is ValueMistakeError
        if not (inner.guessing and by_value) and subject is not UNREAD:
            raise
        return _quote(node, scope, [name.text for name in names])
    if sensed:
        sensed.require_shown(test, node.span)
    free = ir.free_vars(test)
    return _quote(node, scope, [var.name for var in free if scope.variable_named(var.name) is var])


def _quote(node: tree.Expr, scope: Scope, names: list[str]) -> Host:
    """With the values of those names that are the experiment's variables."""
    used = {name: var for name in sorted(names) if (var := scope.variable_named(name))}
    return Host(
        CONDITION, "quote", tuple(used), tuple(used.values()), node.span, Quote(node, scope)
    )


def pure_test(value: Expr, span: Span, scope: Scope) -> Expr:
    """The value as a test that a world can compute alone."""
    test = convert(value, BOOL, span, scope)
    for part in ir.walk(test):
        if isinstance(part, Host) and part.name not in past.FORMS:
            hint = "compute it first, with `let`"
            raise error(f"{forms.quoted(part.span)} cannot be read inside a world", part.span, hint)
    check_size(span, test)
    return test


def field(owner: Expr, node: tree.Field) -> Expr:
    fields, name = FIELDS.get(owner.type, {}), node.name.text
    if name not in fields:
        raise error(f"{owner.type} has no field `{name}`", node.name.span, suggest(name, fields))
    return Host(fields[name], "field", ("owner",), (owner,), node.span, name)


def expectations(node: tree.Expr, scope: Scope) -> list[Expr]:
    """Each carries the sides of its comparison, to show them if it fails."""
    if isinstance(node, tree.Binary) and node.operator == "and":
        return expectations(node.left, scope) + expectations(node.right, scope)
    bindings = forms.Bindings()
    sides: list[operations.Operand] = []
    if (
        isinstance(node, tree.Comparison)
        and len(node.operators) == 1
        and "in" not in node.operators[0]
    ):
        for value, span in expressions.pair(node.operands[0], node.operands[1], scope):
            sides.append((value if isinstance(value, ir.Const) else bindings.bind(value), span))
        test = operations.compare(node.operators[0], sides[0], sides[1], scope)
    else:
        test = expressions.expect(node, BOOL, scope)
    return [bindings.around(_report("expect", [(test, node.span), *sides], node.span))]


def show(node: tree.Command, scope: Scope) -> Expr:
    return _report("show", [expressions.operand(each, scope) for each in node.values], node.span)


def _report(name: str, values: list[operations.Operand], span: Span) -> Host:
    texts = tuple(" ".join(each.text.split()) for _, each in values)
    return Host(BOOL, name, texts, tuple(value for value, _ in values), span)
