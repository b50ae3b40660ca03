"""Reading a type from the way it is written."""

from ..core.readings import distinct
from ..diagnostics.diagnostic import did_you_mean, error
from ..diagnostics.source import Span
from ..syntax import tree
from . import expressions, limits, naming, records, types
from .forms import quoted
from .ir import Const
from .members import Member, special
from .scope import Members, NamedType, Scope, value_mistake
from .types import Cell, Enum, List, Mod, Range, Table, Type

BUILT_IN: dict[str, Type] = {
    "bool": types.BOOL,
    "int": types.INT,
    "float": types.FLOAT,
    "text": types.TEXT,
    "Symbol": types.SYMBOL,
    "Dir": types.DIR,
    "Cell": types.ANY_CELL,
    "Mask": types.MASK,
    "Map": types.MAP,
}
_NAME_THEM = "write `type Coin = small | large`, and `const worth: int[Coin] = [5, 10]`"


def resolve(node: tree.Expr, scope: Scope, name: str = "") -> Type:
    """The members of an enumeration written here are declared in the scope."""
    match node:
        case tree.Interval():
            return _range(node, scope)
        case tree.Modulus():
            return Mod(_count(node.size, scope, "a modulus"))
        case tree.OptionalOf():
            return types.optional(resolve(node.plain, scope))
        case tree.Call(callee=tree.Name(text="grid" | "torus" as kind)):
            return _grid(node, kind == "torus", name, scope)
        case tree.Index(owner=tree.Name(text="list"), keys=(item,)):
            return List(resolve(item, scope))
        case tree.Index(owner=tree.Name(text="list"), keys=(item, most)) if not named_type(
            node.owner, scope
        ):
            listed = List(resolve(item, scope), _count(most, scope, "a list's greatest length"))
            _check_entries(limits.entries(listed), node.span)
            return listed
        case tree.Call(callee=tree.Name(text="record")):
            record = records.resolve(node, name, scope)
            _check_entries(limits.entries(record), node.span)
            return record
        case tree.Index():
            return _table(node, scope)
        case tree.Binary(operator="|") | tree.Glyph():
            return _enumeration(node, name, scope)
        case tree.Name():
            return _named(node, scope)
        case _ if name and special(node):
            return _enumeration(node, name, scope)
    hint = {tree.Literal: "write a range, such as `0..4`", tree.ListOf: _NAME_THEM}.get(type(node))
    raise error(f"{quoted(node.span)} is not a type", node.span, hint)


def named_type(node: tree.Expr, scope: Scope) -> Type | None:
    """The type that a bare name stands for, if it does."""
    entry = scope.find(node.text) if isinstance(node, tree.Name) else None
    return entry.type if isinstance(entry, NamedType) else None


def _named(node: tree.Name, scope: Scope) -> Type:
    if found := named_type(node, scope):
        return found
    if scope.find(node.text) is not None:
        raise error(f"`{node.text}` is not a type", node.span)
    known = [name for name, entry in scope.visible().items() if isinstance(entry, NamedType)]
    hint = naming.out_of_reach(node, scope) or did_you_mean(node.text, known)
    if node.text in ("str", "string"):
        hint = "list the values, as in `red | green`"
    raise error(f"there is no type `{node.text}`", node.span, hint)


def _whole(node: tree.Expr, scope: Scope) -> int:
    value: int = expressions.constant(node, types.INT, scope).value
    return value


def _count(node: tree.Expr, scope: Scope, what: str) -> int:
    if isinstance(node, tree.OptionalOf):
        raise error("this type needs brackets here", node.span, "write `(mod 4)?`")
    count = _whole(node, scope)
    if count < 1:
        raise value_mistake(f"{what} must be at least 1, but this is {count}", node.span)
    return count


def _range(node: tree.Interval, scope: Scope) -> Range:
    if isinstance(node.high, tree.Index | tree.OptionalOf) and _starts_as_number(node.high):
        raise error("a range needs brackets here", node.span, "write `(0..5)[Cell]` or `(0..5)?`")
    low, high = _whole(node.low, scope), _whole(node.high, scope)
    if low > high:
        raise value_mistake(f"the range {low}..{high} is empty", node.span)
    return Range(low, high)


def _starts_as_number(node: tree.Index | tree.OptionalOf) -> bool:
    return isinstance(node, tree.OptionalOf) or isinstance(node.owner, tree.Literal)


def _grid(node: tree.Call, wraps: bool, name: str, scope: Scope) -> Cell:
    if len(node.arguments) != 2 or any(argument.name for argument in node.arguments):
        raise error("a grid takes its rows and columns, as in `grid(5, 5)`", node.span)
    rows, cols = (_count(side.value, scope, "a grid's side") for side in node.arguments)
    _check_entries(rows * cols, node.span)
    return Cell(rows, cols, wraps, name)


def _table(node: tree.Index, scope: Scope) -> Type:
    table = resolve(node.owner, scope)
    for written in reversed(node.keys):
        table = Table(table, finite(written, scope, "a table's index"))
    _check_entries(limits.entries(table), node.span)
    return table


def _check_entries(count: int, span: Span) -> None:
    if count > limits.TABLE_ENTRIES:
        title = f"this has {count:,} entries; the limit is {limits.TABLE_ENTRIES:,}"
        raise value_mistake(title, span)


def finite(node: tree.Expr, scope: Scope, role: str) -> Type:
    type = resolve(node, scope)
    if not types.size(type) or isinstance(type, Table):
        hint = "use a range such as `0..9`" if type == types.INT else None
        if type == types.ANY_CELL:
            hint = "declare the grid first, as in `type Cell = grid(5, 5)`"
        if isinstance(type, types.Struct | List):
            raise error(f"{role} takes plain values, but {type} has parts", node.span)
        raise error(f"{role} needs a finite type, but this is {type}", node.span, hint)
    return type


def _enumeration(node: tree.Expr, name: str, scope: Scope) -> Enum:
    written = _alternatives(node)
    names = [each if isinstance(each, tree.Name) else each.name for each in written]
    glyphs = [each.glyph for each in written if isinstance(each, tree.Glyph)]
    if glyphs and len(glyphs) < len(written):
        bare = names[[isinstance(each, tree.Glyph) for each in written].index(False)]
        raise error(f"`{bare.text}` needs a glyph, as the other members have one", bare.span)
    for glyph in glyphs:
        if len(str(glyph.value)) != 1:
            raise error("a glyph is one character", glyph.span)
    members = _distinct([(each.text, each.span) for each in names], "member")
    drawn = _distinct([(str(glyph.value), glyph.span) for glyph in glyphs], "glyph")
    full = [
        e if isinstance(e, Member) else Member(n, n.text)
        for e, n in zip(written, names, strict=True)
    ]
    shown = tuple(each.shown for each in full)
    if len(distinct([None, *shown])) <= len(shown):
        raise error("each member needs a reading of its own, and not null", node.span)
    enumeration = Enum(members, drawn, name, () if shown == members else shown)
    for position, member in enumerate(full):
        if member.declared:
            scope.declare(member.name, Members((Const(enumeration, position),)))
    return enumeration


def _alternatives(node: tree.Expr) -> list[tree.Name | tree.Glyph | Member]:
    if isinstance(node, tree.Binary) and node.operator == "|":
        return _alternatives(node.left) + _alternatives(node.right)
    if isinstance(node, tree.Name | tree.Glyph):
        return [node]
    if member := special(node):
        return [member]
    hint = "for a table or an optional value, put the members in brackets: `(a | b)[Cell]`"
    hint = _NAME_THEM if isinstance(node, tree.Literal) else hint
    raise error("a member of an enumeration is a name", node.span, hint)


def _distinct(written: list[tuple[str, Span]], what: str) -> tuple[str, ...]:
    seen: dict[str, None] = {}
    for text, span in written:
        if text in seen:
            raise error(f"the {what} `{text}` stands twice", span)
        seen[text] = None
    return tuple(seen)
