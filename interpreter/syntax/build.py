"""From Lark's parse tree to the syntax tree."""

import json
from collections.abc import Callable
from typing import Any

from lark import Token, Tree

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Source, Span
from . import tree

DEEPEST_NESTING = 150
_MOST_DIGITS = 18


def build(node: Any, source: Source, depth: int = 0) -> Any:
    if not isinstance(node, Tree):
        return node.value if isinstance(node, Token) else node
    span = Span(source, 0, 0) if node.meta.empty else Span(source, *_extent(node))
    if depth > DEEPEST_NESTING:
        raise error(
            f"this is nested more than {DEEPEST_NESTING} levels deep",
            span,
            "name its parts with `def` or `let`",
        )
    parts = [build(child, source, depth + 1) for child in node.children]
    return _RULES[node.data](span, *parts)


def _extent(node: Tree[Token]) -> tuple[int, int]:
    return node.meta.start_pos, node.meta.end_pos


def _number(span: Span, digits: str) -> tree.Literal:
    if len(digits.replace("_", "").partition(".")[0]) > _MOST_DIGITS:
        raise error(f"a number may have at most {_MOST_DIGITS} digits", span)
    return tree.Literal(span, float(digits) if "." in digits else int(digits))


def _string(span: Span, quoted: str) -> tree.Literal:
    quotes = 3 if quoted.startswith('"""') else 1
    return tree.Literal(span, quoted[quotes:-quotes])


def _quoted(span: Span, quoted: str) -> tree.Name:
    """Any text can name an action or a sensor, so this alone has escapes."""
    try:
        return tree.Name(span, json.loads(quoted))
    except ValueError:
        raise error("a quoted name has double quotes, and the escapes of JSON", span) from None


def _all(span: Span, *parts: Any) -> tuple[Any, ...]:
    return parts


def _command(word: str) -> Callable[..., tree.Command]:
    return lambda span, *values: tree.Command(span, word, values)


def _if(span: Span, test: tree.Expr, yes: tree.Block, no: tree.Block | None = None) -> tree.If:
    return tree.If(span, test, yes, no or ())


_Weights = tuple[tree.Expr, tree.Expr | None]  # and the test that follows them


def _weights(
    span: Span, first: tree.Expr, test: tree.Expr | None, rest: _Weights | None = None
) -> _Weights:
    if test is None or rest is None:
        return first, test
    return tree.Conditional(span._replace(end=rest[0].span.end), first, test, rest[0]), rest[1]


_RULES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["start", "names", "parameters", "block", "sweep", "axis", "row"], _all),
    "import_names": tree.Import,
    "dotted": lambda span, *names: tree.Name(span, ".".join(name.text for name in names)),
    "type_definition": tree.TypeDefinition,
    "constant": tree.Constant,
    "function": lambda span, name, parameters, *rest: tree.Function(
        span, "def", name, (), parameters or (), *rest
    ),
    "formula": lambda span, value: (tree.Command(value.span, "return", (value,)),),
    "parameter": tree.Parameter,
    "modulus": tree.Modulus,
    "world": lambda span, name, parameters, base, *members: tree.World(
        span, name, parameters or (), members, *(base or ())
    ),
    "base": lambda span, name, without: (name, without or ()),
    "state": tree.State,
    "start_block": tree.Start,
    "after_block": tree.After,
    "action": lambda span, name, params, *rest: tree.Action(span, name, params or (), *rest),
    "sensor": lambda span, name, params, *rest: tree.Sensor(span, name, params or (), *rest),
    "invariant": tree.Invariant,
    "goal": tree.Goal,
    "library": lambda span, name, bases, without, *operators: tree.Library(
        span, name, bases or (), without or (), operators
    ),
    "operator": lambda span, word, name, family, *rest: tree.Function(
        span, word, name, family or (), *rest
    ),
    "examples": lambda span, name, *labelled: tree.Examples(span, name, labelled),
    "example": lambda span, word, grid: (word == "positive", grid),
    "experiment": lambda span, name, sweep, body: tree.Experiment(span, name, sweep or (), body),
    "if_statement": _if,
    "elif_clause": lambda *parts: (_if(*parts),),
    "for_statement": tree.For,
    "let": tree.Let,
    "fit": tree.Fit,
    "assignment": tree.Assignment,
    "call_statement": _command("call"),
    "choose": lambda span, name, source, test, by=None: tree.Choose(span, name, source, by, test),
    "choose_by": lambda span, name, source, by: tree.Choose(span, name, source, *by),
    "weights": _weights,
    "swap": lambda span, *places: tree.Permute(span, (places,), None),
    "permute": lambda span, table, *cycles: tree.Permute(
        span, tuple(cycle.items for cycle in cycles), table
    ),
    "rewrite": lambda span, every, board, way, body: tree.Rewrite(
        span, bool(every), board, way, *body
    ),
    "one_rule": lambda span, rule: ((rule,), ()),
    "rules": lambda span, *parts: (parts[:-1], parts[-1] or ()),
    "rule": tree.Rule,
    "pattern": lambda span, *rows: tree.Pattern(span, rows),
    "plain_spot": lambda span, thing: tree.Spot(span, None, (thing,)),
    "spot": lambda span, name, *options: tree.Spot(span, name, options),
    "run": lambda span, spot: spot._replace(span=span, many=True),
    "reward": _command("reward"),
    "stop": _command("stop"),
    "skip": _command("pass"),
    "give": _command("return"),
    "expect": _command("expect"),
    "show": _command("show"),
    "conditional": tree.Conditional,
    "let_in": lambda span, *parts: tree.LetIn(span, parts[:-1], parts[-1]),
    "binding": lambda span, name, value: tree.Let(span, name, None, value),
    "binary": tree.Binary,
    "unary": tree.Unary,
    "comparison": lambda span, *parts: tree.Comparison(span, parts[::2], parts[1::2]),
    "comparator": lambda span, *words: " ".join(words),
    "interval": tree.Interval,
    "field": tree.Field,
    "index": lambda span, owner, *keys: tree.Index(span, owner, keys),
    "slice": tree.Slice,
    "family_member": lambda span, owner, *constants: tree.FamilyMember(span, owner, constants),
    "call": lambda span, callee, *arguments: tree.Call(span, callee, arguments),
    "call_on_each": lambda span, callee, each: tree.Call(
        span, callee, (tree.Argument(each.span, None, each),)
    ),
    "optional": tree.OptionalOf,
    "positional": lambda span, value: tree.Argument(span, None, value),
    "keyword": tree.Argument,
    "typed": lambda span, *parts: tree.Argument(span, None, tree.Typed(span, *parts)),
    "glyph": tree.Glyph,
    "group": lambda span, inner: inner,
    "tuple_of": lambda span, *items: tree.TupleOf(span, items),
    "list_of": lambda span, *items: tree.ListOf(span, items),
    "comprehension": lambda span, item, *clauses: tree.Comprehension(span, item, clauses),
    "clause": tree.Clause,
    "name": tree.Name,
    "integer": _number,
    "decimal": _number,
    "string": _string,
    "quoted": _quoted,
}
