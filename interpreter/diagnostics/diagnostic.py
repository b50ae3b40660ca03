"""Messages about a program, as data."""

from collections.abc import Iterable
from typing import NamedTuple

from .source import Span

_WIDEST_EXCERPT = 160


class Diagnostic(NamedTuple):
    title: str
    span: Span
    hint: str | None = None

    def __str__(self) -> str:
        hint = f"\n  hint: {self.hint}" if self.hint else ""
        return f"{self.span}: error: {self.title}\n{excerpt(self.span)}{hint}"


class DslError(Exception):
    """A program has mistakes; `diagnostics` lists them."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def error(title: str, span: Span, hint: str | None = None) -> DslError:
    return DslError(Diagnostic(title, span, hint))


def excerpt(span: Span) -> str:
    """The span's first line, with carets under the span."""
    skipped = max(0, span.column - _WIDEST_EXCERPT + 40)
    line = span.line_text[skipped : skipped + _WIDEST_EXCERPT]
    line = "".join(c if c.isprintable() or c == "\t" else "?" for c in line)
    before = line[: span.column - 1 - skipped]
    carets = "^" * max(1, min(span.end - span.start, len(line) - len(before)))
    return f"  {line.expandtabs(4)}\n  {' ' * len(before.expandtabs(4))}{carets}"


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in sorted(choices) if choice != word}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return f"did you mean `{by_folded[close[0]]}`?" if close else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The closest choice, or else the first few."""
    names = list(choices)
    listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    return did_you_mean(word, names) or (f"choose from: {listed}" if names else "there are none")
