"""A file with syntax mistakes, made to parse, so that the rest of it can still be understood.

A broken line is finished if that is easy, and else replaced. Every line keeps its number.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator
from functools import lru_cache

from ..diagnostics.diagnostic import DslError
from ..diagnostics.source import Source, Span
from ..syntax import tree
from ..syntax.parser import parse

HOLE = "_"  # a name that stands for what is not typed yet

_MOST_MENDED = 10  # lines; a declaration that is broken after that is left out
_DECLARATION = re.compile(
    r"^(?=(?:world|operators|examples|experiment|def|const|type|from) )", re.M
)
_TEXT_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_HEADINGS = "if _:", "action _:", "world _:", "experiment _:", "operators _:"
_PLAIN_LINES = "pass", "const _ = 0", ""


def declarations(text: str) -> list[str]:
    """The text in parts, each of which parses alone."""
    return _DECLARATION.split(text)


def readable(source: Source) -> tree.Module:
    with contextlib.suppress(DslError):  # it may be too long
        return parse(source._replace(text=mended(source.text)))
    return ()


def focused(text: str, row: int) -> str:
    """Mended, and without the experiments elsewhere, which take time and declare nothing."""
    parts, first = [], 0
    for part in declarations(text):
        count = part.count("\n")
        is_idle = part.startswith("experiment") and not first <= row <= first + count
        parts.append("\n" * count if is_idle and not _mistake(part) else part)
        first += count
    return mended("".join(parts))


def mended(text: str) -> str:
    tries, parts = iter(range(_MOST_MENDED)), []
    for part in declarations(text):
        while mistake := _mistake(part):
            part = "\n" * part.count("\n") if next(tries, None) is None else _past(mistake)
        parts.append(part)
    return "".join(parts)


@lru_cache(maxsize=1024)
def _mistake(text: str) -> Span | None:
    try:
        parse(Source("", text))
    except DslError as failure:
        return failure.diagnostics[0].span
    return None


def _past(mistake: Span) -> str:
    """The text, changed so that the parser gets past the mistake's line."""
    lines = mistake.source.text.split("\n")
    row = _culprit(lines, min(mistake.line, len(lines)) - 1)
    end = _end_of_block(lines, row)
    for line in _stand_ins(lines[row], mistake.column - 1, heading=end > row + 1):
        text = "\n".join([*lines[:row], line, *lines[row + 1 :]])
        later = _mistake(text)
        if later is None or later.line > max(mistake.line, row + 1):
            return text
    return "\n".join([*lines[:row], *[""] * (end - row), *lines[end:]])


def _culprit(lines: list[str], row: int) -> int:
    """A heading with no block is noticed only on the line after it."""
    above = next((r for r in reversed(range(row)) if _code(lines[r])), row)
    is_empty = _code(lines[above]).endswith(":") and _end_of_block(lines, above) == above + 1
    return above if is_empty else row


def _end_of_block(lines: list[str], row: int) -> int:
    written = (r for r in range(row + 1, len(lines)) if _code(lines[r]))
    deeper = itertools.takewhile(lambda r: _depth(lines[r]) > _depth(lines[row]), written)
    return max(deeper, default=row) + 1


def _stand_ins(line: str, column: int, heading: bool) -> Iterator[str]:
    yield f"{line[:column]} {HOLE}{line[column:]}"
    finished = _closed(_code(line).removesuffix(":"))
    yield from [f"{finished}:"] if heading else [finished, f"{finished}: pass"]
    for other in _HEADINGS if heading else _PLAIN_LINES:
        yield line[: _depth(line)] + other


def _closed(code: str) -> str:
    closers: list[str] = []
    for sign in _TEXT_OR_COMMENT.sub("", code):
        if sign in _CLOSERS:
            closers.insert(0, _CLOSERS[sign])
        elif closers[:1] == [sign]:
            del closers[0]
    unfinished = code.endswith((*"+-*/%&|^=<>.[", " and", " or", " not", " in", " when"))
    return code + f" {HOLE}" * unfinished + "".join(closers)


def _code(line: str) -> str:
    return _TEXT_OR_COMMENT.sub(lambda it: "" if it[0][0] == "#" else it[0], line).rstrip()


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
