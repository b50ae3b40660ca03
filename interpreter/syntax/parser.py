"""Source text to syntax tree."""

import contextlib
import itertools
import re

from lark import Token, UnexpectedCharacters, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ..diagnostics.diagnostic import Diagnostic, DslError, error
from ..diagnostics.source import Source, Span
from . import mistakes, tree
from .build import build
from .layout import Layout, span_of
from .tables import tables

LONGEST_SOURCE = 1_000_000
MOST_TOKENS = 100_000
_MOST_MISTAKES = 10
# A word before one of these is a name, even where it could start a statement.
_AFTER_A_NAME = re.compile(r"[.\[]| *([-+*/%&|^]*=|[,)\]:])")
_AFTER_A_BOARD = re.compile(r"\s*([(.\[]|along\b)")  # `rewrite all along d` rewrites `all`


class _TooLongError(DslError):
    """No later declaration is looked at."""


def parse(source: Source) -> tree.Module:
    """Raises DslError with the first syntax mistake of each top-level declaration."""
    if len(source.text) > LONGEST_SOURCE:
        raise error(f"a file may hold at most {LONGEST_SOURCE:,} characters", Span(source, 0, 0))
    found: list[Diagnostic] = []
    start: int | None = 0
    while start is not None and len(found) < _MOST_MISTAKES:
        try:
            module = _parse_from(start, source)
        except _TooLongError:
            raise
        except DslError as failure:
            found += failure.diagnostics
            start = _next_declaration(source.text, max(start, found[-1].span.start))
        else:
            if not found:
                return module
            break
    raise DslError(*found)


def expected_after(source: Source) -> set[str]:
    """The keywords, signs and kinds of token that could follow; none if there is a mistake."""
    probe, parser = source._replace(text=source.text + "_"), tables().parse_interactive()
    with contextlib.suppress(DslError, UnexpectedCharacters, UnexpectedToken):
        for token in Layout(probe).arrange(_tokens(0, probe)):
            if token.value == "_" and token.end_pos == len(probe.text):
                return set(map(_spelling, parser.accepts()))  # type: ignore[no-untyped-call]
            _feed(token, probe, parser)
    return set()


def _next_declaration(text: str, after: int) -> int | None:
    match = re.compile(r"\n(?=(world|operators|experiment|examples) )").search(text, after)
    return match.end() if match else None


def _parse_from(start: int, source: Source) -> tree.Module:
    parser = tables().parse_interactive()
    layout = Layout(source)
    fed: list[Token] = []
    try:
        for token in layout.arrange(_tokens(start, source)):
            fed.append(token)
            _feed(token, source, parser)
        fed.append(Token("$END", "", start_pos=len(source.text), end_pos=len(source.text)))
        module: tree.Module = build(parser.feed_token(fed[-1]), source)
    except UnexpectedCharacters as stray:
        raise DslError(mistakes.stray_character(source, stray.pos_in_stream or 0)) from None
    except UnexpectedToken:
        expected = {_spelling(terminal) for terminal in parser.accepts()}  # type: ignore[no-untyped-call]
        stuck = mistakes.Stuck(source, fed, expected, layout.open_brackets)
        raise DslError(mistakes.explain(stuck)) from None
    return module


def _tokens(start: int, source: Source) -> list[Token]:
    text = " " * start + source.text[start:] + "\n"
    tokens = list(itertools.islice(tables().lex(text), MOST_TOKENS + 1))
    if len(tokens) > MOST_TOKENS:
        title = f"a file may hold at most {MOST_TOKENS:,} words and signs"
        raise _TooLongError(Diagnostic(title, span_of(tokens[-1], source)))
    return tokens


def _feed(token: Token, source: Source, parser: InteractiveParser) -> None:
    """A word is a keyword or a name, whichever the parser can take."""
    if token.type == "NAME" or not token.value.isalpha() or token.value in mistakes.RESERVED:
        parser.feed_token(token)
        return
    after_a_name = _AFTER_A_BOARD if token.value == "all" else _AFTER_A_NAME
    name_first = after_a_name.match(source.text, token.end_pos or 0)
    token.type, otherwise = ("NAME", token.type) if name_first else (token.type, "NAME")
    try:
        parser.feed_token(token)
    except UnexpectedToken:
        token.type = otherwise
        parser.feed_token(token)


def _spelling(terminal: str) -> str:
    """A keyword or sign as it is typed, or else the terminal's name."""
    patterns = {each.name: each.pattern for each in tables().terminals}
    pattern = patterns.get(terminal)
    return pattern.value if pattern and pattern.type == "str" else terminal
