"""Syntax errors in the user's terms: each rule recognises one typical mistake."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lark import Token

from ..diagnostics.diagnostic import Diagnostic, did_you_mean
from ..diagnostics.source import Source, Span
from .layout import CLOSERS, span_of

RESERVED = {"and", "or", "not", "if", "elif", "else", "for", "in"}

_STATEMENT_WORDS = ["let", "fit", "choose", "swap", "permute", "rewrite", "reward", "return"]
_STATEMENT_WORDS += ["expect", "show", "if", "elif", "else", "for"]
_HOMES = {
    **dict.fromkeys(
        ["state", "start", "after", "action", "sensor", "invariant", "goal"], "in a world"
    ),
    **dict.fromkeys(["op", "terminal"], "in an `operators` block"),
    **dict.fromkeys(["type", "const", "def"], "in a world or at the left margin"),
    **dict.fromkeys(["world", "operators", "examples", "experiment", "from"], "at the left margin"),
    **dict.fromkeys(["expect", "show"], "in an experiment"),
}
_FOREIGN_WORDS = {
    "while": "there is no `while`, so that every step ends; use `for i in 1..n`",
    "import": 'write `from std.NAME import A` or `from "file.dsl" import A`',
    "class": "declare a `world`",
    "del": "write `xs = xs[:i] + xs[i + 1:]`",
    "lambda": "declare a `def`",
    "is": "compare with `==` or `!=`",
    "then": "write `if TEST: STATEMENT`",
    "var": "declare `state` in a world, or `let` in an action",
    "assert": "write `invariant` in a world, or `expect` in an experiment",
}
_FOREIGN_SIGNS = {
    "&&": "write `and`",
    "||": "write `or`",
    "**=": "write `x = x ** k`",
    "++": "write `+= 1`",
    "=>": "write `->` for an arrow, or `>=` to compare",
    "=<": "write `<=`",
    "<>": "write `!=`",
    ":=": "write `=`",
    "===": "write `==`",
    "...": "a range is written `1..5`",
    "/=": "write `//=`",
    "<<": "there are no shifts; multiply instead",
    ">>": "there are no shifts; divide with `//`",
    "'''": 'a map is written between `"""`',
}
# A pattern for the line up to the token that the parser could not take, a title and a hint.
_HABITS = [
    (r'"""[\s\S]*', "text cannot stand on its own here", "a comment starts with `#`"),
    (
        r"(.*: *)?return *",
        "`return` needs a value",
        "an action cannot end early; use `if`",
    ),
    (r".*:\s*(if|for)", "an `if` or a `for` starts a line", "indent it below the `:`"),
    (r".*\bin mod \w+", "a `mod` type needs a name here", "declare it first: `type Hour = mod 12`"),
    (r"action [^:]* if", "an action's condition starts with `when`", None),
    (r"(action|sensor) \w+\(.*\bin", "a parameter takes a type", "write `NAME: TYPE`"),
    (
        r"([^(]*: *)?(let )?[a-z][\w.\[\]]* *,",
        "one name is assigned at a time",
        "`swap a, b` exchanges two",
    ),
    (
        r".*\[[^\]]*:[^\]]*:",
        "a slice takes no step",
        "write `reversed(xs)`, or `[xs[2 * i] for i in 0..n]`",
    ),
    (r".*choose .* else", "this `if` tests each item", "put `(A if TEST else B)` in brackets"),
    (r".*= *\{", "there are no sets or dictionaries", "write a list, or a table `int[Colour]`"),
    (r".*(\b\d+(\.\d+)?[eE]\d*|\b\d+\.| \.)\s*", "a number is written as `2` or `0.5`", None),
]
_LONGEST_HABIT = 200
_STRAY_HINTS = {
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "\\": "to continue a line, put the expression in brackets",
    **dict.fromkeys("\u201c\u201d\u2018\u2019", 'use straight quotes: "'),
}
_LAYOUT = ("_NEWLINE", "_INDENT", "_DEDENT")
_KINDS = {
    "NAME": "a name",
    "STRING": "text in quotes",
    "_NEWLINE": "the end of the line",
    "_INDENT": "an indented line",
    "_DEDENT": "the end of the block",
    "$END": "the end of the file",
}
_CONTINUATIONS = {"UPDATE", "(", "[", "{", ".", "?", "..", "STRING", "if", "not", "and", "or", "in"}
_CONTINUATIONS |= {"**"}
_CONTINUATIONS |= {"+", "-", "*", "/", "//", "%", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="}


class Stuck(NamedTuple):
    """Where the parser stopped: it could not take the last of `tokens`."""

    source: Source
    tokens: list[Token]
    expected: set[str]
    open_brackets: list[Token]

    @property
    def token(self) -> Token:
        return self.tokens[-1]

    @property
    def line(self) -> list[Token]:
        """The tokens of the statement, the last one included."""
        breaks = (i for i, t in enumerate(self.tokens[:-1], 1) if t.type in _LAYOUT)
        return self.tokens[max(breaks, default=0) :]

    @property
    def rest(self) -> str:
        return self.source.text[self.token.start_pos :]

    def say(self, title: str, hint: str | None = None, at: Token | None = None) -> Diagnostic:
        token = self.token if at is None else at
        span = span_of(token, self.source)
        if token.type in ("_NEWLINE", "$END") or span.start >= len(self.source.text):
            written = [t for t in self.tokens if t.value.strip() and t.type != "_NEWLINE"]
            end = (written[-1].end_pos or 0) if written else 0
            span = Span(self.source, end, end)
        return Diagnostic(title, span, hint)


def stray_character(source: Source, at: int) -> Diagnostic:
    character, span = source.text[at], Span(source, at, at + 1)
    if character in "\"'":
        return Diagnostic("this quote is never closed", span)
    shown = f"`{character}`" if character.isprintable() else f"the character U+{ord(character):04X}"
    return Diagnostic(f"{shown} has no meaning here", span, _STRAY_HINTS.get(character))


def explain(stuck: Stuck) -> Diagnostic:
    return next((found for rule in _RULES if (found := rule(stuck))), None) or _unexpected(stuck)


def _foreign_sign(stuck: Stuck) -> Diagnostic | None:
    at = stuck.token.start_pos or 0
    for sign, hint in _FOREIGN_SIGNS.items():
        found = stuck.source.text.find(sign, max(0, at - len(sign)), at + len(sign))
        if found >= 0:
            span = Span(stuck.source, found, found + len(sign))
            return Diagnostic(f"`{sign}` is not part of the language", span, hint)
    return None


def _foreign_word(stuck: Stuck) -> Diagnostic | None:
    for token in (stuck.line[0], *stuck.line[-2:]):
        if token.value in _FOREIGN_WORDS:
            return stuck.say(f"`{token}` cannot be used here", _FOREIGN_WORDS[token.value], token)
    if (stuck.token.value == "//" and "INTEGER" in stuck.expected) or stuck.line[0].value == "//":
        return stuck.say("`//` divides", "a comment starts with `#`")
    return None


def _habit(stuck: Stuck) -> Diagnostic | None:
    written = stuck.source.text[stuck.line[0].start_pos : stuck.token.start_pos]
    written = written[-_LONGEST_HABIT:] + ("" if stuck.token.type in _LAYOUT else stuck.token)
    found = ((title, hint) for pattern, title, hint in _HABITS if re.fullmatch(pattern, written))
    return next((stuck.say(*each) for each in found), None)


def _unclosed_bracket(stuck: Stuck) -> Diagnostic | None:
    if not stuck.open_brackets:
        return None
    opener = stuck.open_brackets[-1]
    if stuck.token.value in CLOSERS.values() and stuck.token.value != CLOSERS[opener.value]:
        return stuck.say(f"`{stuck.token}` does not match the `{opener}` before it")
    rest = stuck.source.text[opener.start_pos :]
    if rest.count(opener.value) > rest.count(CLOSERS[opener.value]):
        return stuck.say(f"this `{opener}` is never closed", at=opener)
    return None


def _indentation(stuck: Stuck) -> Diagnostic | None:
    if stuck.token.type == "_INDENT":
        return stuck.say("this line is indented, but the line above opens no block")
    if stuck.expected == {"_INDENT"}:
        return stuck.say("expected an indented block after the `:`")
    return None


def _misplaced(stuck: Stuck) -> Diagnostic | None:
    first = stuck.line[0]
    if len(stuck.line) > 2 or (first.type != "NAME" and first is not stuck.token):
        return None
    if first.value in _HOMES:
        return stuck.say(f"`{first}` belongs {_HOMES[first.value]}", "check the indentation", first)
    if "sensor" in stuck.expected and re.match(r"[\w\[\]]+ *[-+]?=", stuck.rest):
        return stuck.say("a statement belongs in an action or in `start`", "check the indentation")
    if "sensor" in stuck.expected and re.match(r"\w+ *:.*=", stuck.rest):
        return stuck.say("a variable is declared with `state`", f"write `state {first}: ...`")
    if first.value in ("else", "elif"):
        return stuck.say(f"this `{first}` follows no `if`", "check the indentation", first)
    return None


def _misspelt_keyword(stuck: Stuck) -> Diagnostic | None:
    first = stuck.line[0]
    suspects = [(stuck.token, [word for word in stuck.expected if word.islower()])]
    if len(stuck.line) == 2 and first.type == "NAME":
        suspects.insert(0, (first, _STATEMENT_WORDS))
    for token, words in suspects:
        if token.type == "NAME" and (hint := did_you_mean(token.value, words)):
            return stuck.say(f"`{token}` is not a keyword", hint, token)
    return None


def _missing_part(stuck: Stuck) -> Diagnostic | None:
    words = [token.value for token in stuck.line]
    at_end = stuck.token.type == "_NEWLINE"
    if words[0] == "state" and len(words) > 2 and words[2] != ":":
        return stuck.say("a state variable needs a type", f"write `state {words[1]}: TYPE = VALUE`")
    if words[0] == "state" and at_end and "=" in stuck.expected:
        return stuck.say("a state variable needs a first value", "add `= VALUE` or `= random`")
    if words[0] == "sensor" and ":" in words and "=" not in words:
        return stuck.say("a sensor is an expression", f"write `sensor {words[1]} = VALUE`")
    if words[0] in ("goal", "invariant") and words[1:] in (["="], [":"]):
        return stuck.say(f"`{words[0]}` takes no `{words[1]}`", f"write `{words[0]} TEST`")
    if "," in stuck.expected and stuck.open_brackets and stuck.token.type in ("NAME", "INTEGER"):
        return stuck.say("a comma or a sign is missing before this")
    if words[0] == "world" and words[-1] == "without":
        return stuck.say("`without` follows `extends`", "write `world B extends A without NAME:`")
    if words[0] == "world" and "extends" in words and words[-1] in ("(", ","):
        hint = "to change a default, write `world B(n = 5) extends A:`"
        return stuck.say("`extends` takes the bare name of one world", hint)
    if words[0] == "rewrite" and words[-1] == ":" and "along" in stuck.expected:
        return stuck.say(
            "`rewrite` needs a direction", "`along east` reads a pattern as it is drawn"
        )
    if words == ["else", "if"]:
        return stuck.say("`else if` is written `elif`")
    if ":" in stuck.expected and (
        at_end
        or (words[0] in ("if", "elif", "else", "for", "action") and stuck.token.type == "NAME")
    ):
        return stuck.say("a `:` is missing here")
    return None


def _pattern(stuck: Stuck) -> Diagnostic | None:
    if "/" in stuck.expected and "+" not in stuck.expected and stuck.token.type not in _LAYOUT:
        if stuck.token.value == "|":
            return stuck.say("alternatives stand in brackets", "write `(a | b)`")
        hint = "a pattern holds names, numbers, glyphs, `_`, `(a | b)`, `a*` and `/`"
        return stuck.say(f"`{stuck.token}` cannot stand in a pattern", hint)
    declares = stuck.line[0].value in ("op", "terminal")
    if stuck.token.type == "_NEWLINE" and stuck.expected == {"->"} and not declares:
        hint = "a block of rules holds only rules and an `else`"
        return stuck.say("a rule needs an arrow, as in `a b -> b a`", hint)
    return None


def _wrong_equals(stuck: Stuck) -> Diagnostic | None:
    declaring = stuck.line[0].value in ("action", "experiment") and len(stuck.line) == 3
    if stuck.token.value == "=" and stuck.expected & {":", "_NEWLINE", ")"} and not declaring:
        return stuck.say("`=` assigns, and cannot compare", "did you mean `==`?")
    if stuck.token.value == "==" and "=" in stuck.expected:
        return stuck.say("`==` compares, and cannot assign", "did you mean `=`?")
    return None


def _unexpected(stuck: Stuck) -> Diagnostic:
    token = stuck.token
    found = _KINDS[token.type] if token.type in (*_LAYOUT, "$END") else f"`{token.value[:30]}`"
    if "NAME" in stuck.expected and "INTEGER" not in stuck.expected and token.value in RESERVED:
        return stuck.say(f"`{token}` cannot be used as a name")
    if "INTEGER" in stuck.expected:
        wanted = ["a statement" if "pass" in stuck.expected else "a value"]
    else:
        needed = stuck.expected - _CONTINUATIONS - {"_DEDENT", "$END"} or stuck.expected
        wanted = sorted(_KINDS.get(each, f"`{each}`") for each in needed)
    listed = " or ".join(filter(None, [", ".join(wanted[:-1]), wanted[-1]]))
    return stuck.say(f"expected {listed}, but found {found}")


_RULES: list[Callable[[Stuck], Diagnostic | None]] = [
    _foreign_sign,
    _foreign_word,
    _unclosed_bracket,
    _indentation,
    _habit,
    _misplaced,
    _misspelt_keyword,
    _missing_part,
    _pattern,
    _wrong_equals,
]
