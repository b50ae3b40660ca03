"""A name as a value, and what to say of one that stands for none."""

from ..diagnostics.diagnostic import DslError, did_you_mean, error, suggest
from ..syntax import tree
from . import builtins, calls, types
from .ir import Const, Expr
from .scope import Closure, Members, NamedType, Scope, Variable
from .signatures import CALLS
from .types import Enum, List, Table, Type

_PYTHON_HABITS = {
    "True": "write `true`",
    "False": "write `false`",
    "None": "write `none`",
    "null": "write `none`",
    "range": "write a range as `1..n`, which includes both ends",
    "self": "state variables are named on their own",
    "print": "an experiment prints with `show`",
    "break": "a loop always runs to its end; put its body under an `if`",
    "continue": "put the rest of the loop's body under an `if`",
    "zip": "`zip` stands only after `for ... in`",
    "enumerate": "`enumerate` stands only after `for ... in`",
    "random": "`random` stands alone after the `=` of a variable with a type; or use `choose`",
    "reward": "write `reward NUMBER`, which adds to this step's reward",
    **dict.fromkeys(["round", "floor", "ceil"], "`//` divides whole numbers, and rounds down"),
}


def value_of(node: tree.Name, scope: Scope, hint: Type | None) -> Expr:
    entry, wanted = scope.find(node.text), hint.item if isinstance(hint, List | Table) else hint
    wanted = wanted and types.plain(wanted)
    open_name = isinstance(entry, Members | None)
    if open_name and isinstance(wanted, Enum) and node.text in wanted.members:
        return Const(wanted, wanted.members.index(node.text))
    match entry:
        case None:
            raise unknown(node, scope, wanted)
        case Const():
            return entry
        case Variable(var):
            return var
        case Members((meaning,)):
            return meaning
        case Members(meanings):
            owners = " and of ".join(str(meaning.type) for meaning in meanings)
            advice = f"say which, as in `{meanings[0].type}.{node.text}`"
            raise error(f"`{node.text}` is a member of {owners}", node.span, advice)
        case Closure(function) if function.parameters:
            raise error(f"`{node.text}` needs its arguments", node.span)
        case NamedType():
            raise error(f"`{node.text}` is a type, but a value is needed", node.span)
    return calls.call(tree.Call(node.span, node, ()), scope)


def member(type: Enum, name: tree.Name) -> Const:
    if name.text not in type.members:
        hint = suggest(name.text, type.members)
        raise error(f"{type} has no member `{name.text}`", name.span, hint)
    return Const(type, type.members.index(name.text))


def unknown(node: tree.Name, scope: Scope, wanted: Type | None = None) -> DslError:
    if node.text in builtins.BUILTINS or calls.operators_named(node.text, scope):
        return error(f"`{node.text}` needs its arguments", node.span)
    if node.text == "random":
        return error("`random` cannot be used here", node.span, _PYTHON_HABITS[node.text])
    members = wanted.members if isinstance(wanted, Enum) else ()
    known = [*scope.visible(), *builtins.BUILTINS, *calls.operator_names(scope)]
    hint = (
        _PYTHON_HABITS.get(node.text)
        or out_of_reach(node, scope)
        or did_you_mean(node.text, members)
        or did_you_mean(node.text, [*known, *(CALLS if scope.place == "experiment" else ())])
    )
    if not hint and members:
        hint = f"the members of {wanted} are {', '.join(members)}"
    return error(f"`{node.text}` is not declared", node.span, hint)


def out_of_reach(node: tree.Name, scope: Scope) -> str | None:
    """A hint, if the name is declared but cannot be used here."""
    for outer in scope.outward:
        declaration = outer.declarations.get(node.text)
        if isinstance(declaration, tree.Action):
            return "an action cannot be called; move its statements to a `def`"
        if isinstance(declaration, tree.Let):
            return "a `let` lasts until its block ends; declare it above the block"
        if declaration and (span := declaration.span).start > node.span.start:
            return f"it is declared on line {span.line}, which must come before this use"
    return None
