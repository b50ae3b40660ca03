"""A declaration as its author wrote it, found from the place of its name."""

import textwrap
from itertools import takewhile

from .source import Span


def declaration(name: Span) -> str:
    """With the comment that stands right above it."""
    lines, row = name.source.text.split("\n"), name.line - 1
    depth = _depth(lines[row])

    def is_comment(line: str) -> bool:
        return line.lstrip().startswith("#") and _depth(line) <= depth

    def goes_on(line: str) -> bool:
        return not line.strip() or _depth(line) > depth or line.lstrip()[0] in ")]"

    above = list(takewhile(is_comment, reversed(lines[:row])))[::-1]
    below = takewhile(goes_on, lines[row + 1 :])
    return textwrap.dedent("\n".join([*above, lines[row], *below])).strip()


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
