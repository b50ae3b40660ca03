"""Quick fixes. Whatever a hint quotes is tried in the text, and offered if it mends the mistake."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics.diagnostic import Diagnostic
from ..diagnostics.source import Span
from .analysis import Analysis

_QUOTED = re.compile(r"`([^`]+)`")
_MISSING = re.compile(r"a `(.+)` is missing here")
_CONTINUATION = re.compile(r"!?= \w")  # as in "add `= random`"
_PLACEHOLDER = re.compile(r"\b[A-Z]{4,}\b|\.\.\.")


class Fix(NamedTuple):
    title: str
    span: Span
    text: str


def fixes(analysis: Analysis, mistake: Diagnostic) -> list[Fix]:
    span, hint = mistake.span, mistake.hint or ""
    if hint.startswith("did you mean") and (meant := _QUOTED.search(hint)):
        quoted = span.text[:1] in ("'", '"')
        inside = span._replace(start=span.start + quoted, end=span.end - quoted)
        return [Fix(f"Write `{meant[1]}`", inside, meant[1])]
    return [fix for fix in _guesses(mistake) if _mends(analysis, mistake, fix)]


def _guesses(mistake: Diagnostic) -> Iterator[Fix]:
    span, text = mistake.span, mistake.span.source.text
    if missing := _MISSING.fullmatch(mistake.title):
        at = len(text[: span.start].rstrip())
        yield Fix(f"Add `{missing[1]}`", span._replace(start=at, end=at), missing[1])
    for code in _QUOTED.findall(mistake.hint or ""):
        if _PLACEHOLDER.search(code):
            continue
        if _CONTINUATION.match(code):
            yield Fix(f"Add `{code}`", span._replace(start=span.end), f" {code}")
        elif span.text.isidentifier() or _words(span.text) <= _words(code):  # nothing is lost
            left, right = text[span.start - 1 : span.start], text[span.end : span.end + 1]
            yield Fix(f"Write `{code}`", span, " " * left.isalnum() + code + " " * right.isalnum())


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def _mends(analysis: Analysis, mistake: Diagnostic, fix: Fix) -> bool:
    """Its line may be left only with mistakes that were known, and that lie elsewhere."""
    source, start, end = fix.span
    known = {each.title for each in analysis.found}
    return all(
        each.title in known and (each.span.end < start or each.span.start > start + len(fix.text))
        for each in analysis.of(source.text[:start] + fix.text + source.text[end:]).found
        if (each.span.source.name, each.span.line) == (source.name, mistake.span.line)
    )
