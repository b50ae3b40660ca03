"""What a name stands for: the text shown on hover, and the place of its definition."""

import inspect
from typing import Any, Literal, NamedTuple

from ..api.calls import declared
from ..check import calls, ir, lineage, past, types, values
from ..check.builtins import BUILTINS
from ..check.scope import (
    Broken,
    Closure,
    Entry,
    Members,
    NamedType,
    Operators,
    Variable,
    WorldTemplate,
)
from ..check.signatures import CALLS, FIELDS
from ..diagnostics.declarations import declaration
from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Source, Span
from ..syntax import tree
from .analysis import Analysis, Sighting

Kind = Literal[
    "Class", "Constant", "EnumMember", "Field", "Function", "Keyword", "Module", "Operator",
    "Property", "Struct", "Value", "Variable",
]  # fmt: skip

_MOST_LINES, _LONGEST_VALUE = 12, 60
_PLAIN_FIELDS = "row", "col", "rows", "cols"
# The checker knows these by their place, and has no table of them.
_FORMS = {
    **dict.fromkeys(["grid", "torus"], "(rows, cols)"),
    "list": "[item, greatest length]",
    "record": "(name: type, ...)",
    "zip": "(items, ...)",
    "enumerate": "(items)",
    "chance": "(probability)",
    "random": "",
    **{name: f"({', '.join(parameters)})" for name, parameters in past.FORMS.items()},
}


class Meaning(NamedTuple):
    name: str
    kind: Kind  # in the protocol's words
    detail: str = ""  # its type or its parameters, written after the name
    origin: Span | None = None
    quotable: bool = False  # its declaration has a line of its own
    help: str = ""

    def text(self) -> str:
        lines = declaration(self.origin).split("\n") if self.origin and self.quotable else []
        end = _MOST_LINES + next((i for i, line in enumerate(lines) if line[:1] != "#"), 0)
        quoted = "\n".join(lines[:end] + ["    ..."] * (len(lines) > end))
        comment = "\n".join(f"# {line}" for line in self.help.splitlines())
        heading = self.name + self.detail
        parts = [heading if self.detail and heading not in quoted else "", quoted, comment]
        return "\n\n".join(filter(None, parts)) or heading


def at(analysis: Analysis, offset: int) -> list[Meaning]:
    """There are several for an overloaded operator, or a member of two enumerations."""
    nodes, seen = analysis.nodes_at(offset), analysis.sighting(offset)
    if not nodes or not seen:
        return []
    *outer, name = nodes
    if isinstance(nodes[0], tree.Import) and name is nodes[0].module:
        return [
            Meaning(source.name, "Module", "", Span(source, 0, 0))
            for source in imported(analysis, nodes[0])
        ]
    if not isinstance(name, tree.Name):
        return []
    if entry := analysis.declared_here(name):
        return _of_entry(analysis, name.text, entry)
    match outer[-1]:
        case tree.Field(owner=owner, name=field) if field is name:
            choices = fields(analysis, owner, seen)
        case tree.Argument(name=keyword) if keyword is name:
            choices = parameters(analysis, outer[-2], seen)
        case tree.Sensor(name=own, value=value) if own is name:
            return [
                Meaning(name.text, "Function", _typed(analysis.type_of(value)), name.span, True)
            ]
        case tree.Function(name=own) | tree.Action(name=own) | tree.Experiment(name=own) if (
            own is name
        ):
            return [Meaning(name.text, "Function", "", name.span, True)]
        case tree.Typed(name=own) if own is name:
            return [_parameter(tree.Parameter(outer[-1].span, name, None, None))]
        case tree.Call(callee=callee) if callee is name:
            return _called(analysis, name.text, seen)
        case _:
            return _named(analysis, name.text, seen) or _foreign_members(analysis, name.text)
    return [each for each in choices if each.name == name.text]


def imported(analysis: Analysis, node: tree.Import) -> list[Source]:
    """The file that it names, if that could be read."""
    path = analysis.named_at.get(node.span)
    text = analysis.files[path] if path else None
    return [] if text is None else [Source(str(path), text)]


def in_scope(analysis: Analysis, seen: Sighting) -> list[Meaning]:
    """The nearest first."""
    visible = analysis.visible(seen)
    own = [each for name in reversed(visible) for each in _of_entry(analysis, name, visible[name])]
    given = [
        *calls.operator_names(seen.scope),
        *(CALLS if seen.scope.place == "experiment" else ()),
    ]
    return own + [
        each
        for name in dict.fromkeys([*given, *BUILTINS, *_FORMS])
        for each in _given(analysis, name, seen)
    ]


def fields(analysis: Analysis, owner: tree.Expr, seen: Sighting) -> list[Meaning]:
    """What may follow `owner.`."""
    match analysis.visible(seen).get(owner.text) if isinstance(owner, tree.Name) else None:
        case Operators(closures=closures):
            return [_of_function(analysis, each.function) for each in closures]
        case NamedType(types.Enum() as type):
            return _members(analysis, type)
    owned = types.plain(analysis.type_of(owner, seen) or types.NOTHING)
    if isinstance(owned, types.Struct):
        return _record_fields(analysis, owned)
    tried = {
        name: analysis.type_of(tree.Field(owner.span, owner, tree.Name(owner.span, name)), seen)
        for name in (() if owned in FIELDS else _PLAIN_FIELDS)
    }
    found = FIELDS.get(owned, tried)
    return [Meaning(name, "Field", _typed(type)) for name, type in found.items() if type]


def _record_fields(analysis: Analysis, record: types.Struct) -> list[Meaning]:
    entries = [it for it in analysis.all_named(record.name) if it == NamedType(record)]
    origin = analysis.origin(record.name, entries[0]) if entries else None
    spans = {}
    match analysis.nodes_around(origin) if origin else None:
        case [*_, tree.TypeDefinition(type=tree.Call(arguments=written)), _]:
            spans = {
                leaf.text: leaf.span
                for leaf in (it.value.name for it in written if isinstance(it.value, tree.Typed))
            }
    pairs = zip(record.names, record.fields, strict=True)
    return [Meaning(name, "Field", _typed(type), spans.get(name)) for name, type in pairs]


def parameters(analysis: Analysis, call: tree.Call, seen: Sighting) -> list[Meaning]:
    """What the call takes by name."""
    name = call.callee.text if isinstance(call.callee, tree.Name) else ""
    match analysis.visible(seen).get(name):
        case Closure(function):
            return list(map(_parameter, function.parameters))
        case WorldTemplate() as world:
            return _world_parameters(world)
        case NamedType(types.Struct() as record):
            return _record_fields(analysis, record)
    options = declared(name).options if name in CALLS else {}
    return [Meaning(n, "Property", _typed(it.type), help=it.help) for n, it in options.items()]


def _world_parameters(world: WorldTemplate) -> list[Meaning]:
    try:
        return [_parameter(each.written) for each in lineage.parameters(world)]
    except DslError:  # what it extends has a mistake
        return list(map(_parameter, world.declaration.parameters))


def _parameter(node: tree.Parameter) -> Meaning:
    name = node.name
    return Meaning(name.text, "Property", node.span.text.removeprefix(name.span.text), name.span)


def _named(analysis: Analysis, name: str, seen: Sighting) -> list[Meaning]:
    entry = analysis.visible(seen).get(name)
    if isinstance(entry, Broken):
        nodes: list[Any] = [
            it.declarations[name] for it in seen.scope.outward if name in it.declarations
        ]
        return [Meaning(name, "Variable", "", node.name.span, True) for node in nodes[:1]]
    return _given(analysis, name, seen) if entry is None else _of_entry(analysis, name, entry)


def _called(analysis: Analysis, name: str, seen: Sighting) -> list[Meaning]:
    """A value may have the name of a built-in without hiding it from calls."""
    named = _named(analysis, name, seen)
    is_value = any(each.kind in ("Variable", "Constant", "EnumMember") for each in named)
    return _given(analysis, name, seen) if is_value else named


def _foreign_members(analysis: Analysis, name: str) -> list[Meaning]:
    """A member that is out of scope may be named where its enumeration is expected."""
    entries = analysis.all_named(name)
    return [it for e in entries if isinstance(e, Members) for it in _of_entry(analysis, name, e)]


def _given(analysis: Analysis, name: str, seen: Sighting) -> list[Meaning]:
    """What is called without being declared in scope."""
    if overloads := calls.operators_named(name, seen.scope):
        return [_of_function(analysis, each.function) for each in overloads]
    if name in BUILTINS:
        listed = inspect.signature(BUILTINS[name]).parameters.values()
        names = (it.name if it.default is it.empty else f"[{it.name}]" for it in listed)
        return [Meaning(name, "Function", f"({', '.join(names)})")]
    if name in CALLS:
        result, required, optional = CALLS[name]()
        words = [*required, *(f"[{option}]" for option in optional)]
        return [Meaning(name, "Function", f"({', '.join(words)}) -> {result}")]
    return [Meaning(name, "Function", _FORMS[name])] if name in _FORMS else []


def _of_entry(analysis: Analysis, name: str, entry: Entry) -> list[Meaning]:
    origin = analysis.origin(name, entry)
    match entry:
        case Variable(var, kind):
            return [Meaning(name, "Variable", _typed(var.type), origin, kind == "state")]
        case ir.Const(type, value):
            shown = values.show(type, value)
            fits = len(shown) <= _LONGEST_VALUE and "\n" not in shown
            return [Meaning(name, "Constant", _typed(type) + f" = {shown}" * fits, origin, True)]
        case Members(meanings):
            return [_member(analysis, name, each) for each in meanings]
        case Closure(function):
            return [_of_function(analysis, function)._replace(name=name)]
        case NamedType():
            return [Meaning(name, "Struct", "", origin, True)]
        case Broken():
            return [Meaning(name, "Variable")]
    return [
        Meaning(name, "Class" if isinstance(entry, WorldTemplate) else "Module", "", origin, True)
    ]


def _members(analysis: Analysis, type: types.Enum) -> list[Meaning]:
    return [_member(analysis, name, ir.Const(type, i)) for i, name in enumerate(type.members)]


def _member(analysis: Analysis, name: str, value: ir.Const) -> Meaning:
    return Meaning(name, "EnumMember", _typed(value.type), analysis.origin(name, Members((value,))))


def _of_function(analysis: Analysis, function: tree.Function) -> Meaning:
    listed = ", ".join(each.span.text for each in function.parameters)
    result = _result(analysis, function)
    detail = f"({listed})" + f" -> {result}" * bool(result) if listed else _typed(result)
    kind: Kind = "Function" if function.word == "def" else "Operator"
    name = function.name
    return Meaning(name.text, kind, "" if function.family else detail, name.span, True)


def _result(analysis: Analysis, function: tree.Function) -> types.Type | str | None:
    match function.result, function.body[-1]:
        case None, tree.Command(word="return", values=[value]):
            return analysis.type_of(value)
    return function.result and function.result.span.text


def _typed(type: types.Type | str | None) -> str:
    return f": {type}" if type else ""
