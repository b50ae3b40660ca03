"""Turns line breaks and indentation into the tokens that open and close blocks."""

from collections.abc import Iterable, Iterator

from lark import Token

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Source, Span

CLOSERS = {"(": ")", "[": "]", "{": "}"}


def span_of(token: Token, source: Source) -> Span:
    return Span(source, token.start_pos or 0, token.end_pos or 0)


class Layout:
    """Indentation is compared as text, so that tabs and spaces are never guessed at."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._indents = [""]
        self.open_brackets: list[Token] = []

    def arrange(self, tokens: Iterable[Token]) -> Iterator[Token]:
        for token in tokens:
            if token.type != "_NEWLINE":
                yield token
                self._track_bracket(token)
            elif not self.open_brackets:
                yield token
                yield from self._blocks(token.value.rpartition("\n")[2], token.end_pos or 0)

    def _track_bracket(self, token: Token) -> None:
        if token.value in CLOSERS:
            self.open_brackets.append(token)
        elif token.value in CLOSERS.values():
            self.open_brackets.pop()

    def _blocks(self, indent: str, at: int) -> Iterator[Token]:
        if indent in self._indents:
            while self._indents[-1] != indent:
                self._indents.pop()
                yield Token("_DEDENT", "", start_pos=at, end_pos=at)
        elif indent.startswith(self._indents[-1]):
            self._indents.append(indent)
            yield Token("_INDENT", "", start_pos=at, end_pos=at)
        else:
            mixed = len(set(indent + self._indents[-1])) > 1
            raise error(
                "this line's indentation matches no block above it",
                Span(self._source, at, at),
                "the block mixes tabs and spaces; use one or the other" if mixed else None,
            )
