"""Any text as a DOT label, and back. Graphviz draws `&#34;` as `"` in every kind of label."""

import re
import sys
from html.entities import name2codepoint

LINE_BREAK = r"(?i)<br\b[^<>]*>"

_ESCAPED = re.compile(r"\\\\|&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w+));")
# Only what Graphviz, AALpy or our reader would take for syntax: AALpy shows entities as written.
_SYNTAX = re.compile(r'"|&(?=#?\w+;)|<(?=br)|^[{ ]| \Z|(?<=__start0) ', re.IGNORECASE)
_LINE = re.compile(r"(?:[^\\\n]++|\\[^nlr]|\\\Z)++|(\\[nlr])")  # a line, or what ends one
_LONG_RUN = re.compile(r"[^\\]{2000}")  # Graphviz needs a continuation line within 16 KB


def escape(text: str) -> str:
    """The text, fit to stand between the quotes of a label."""
    marked = _SYNTAX.sub(lambda match: _entity(match[0]), text).replace("\\", "\\\\")
    printable = "".join(char if char.isprintable() else _entity(char) for char in marked)
    return _LONG_RUN.sub(lambda match: match[0] + "\\\n", printable)


def unescape(label: str) -> str:
    return _ESCAPED.sub(_character, label.strip())


def lines_of(label: str) -> list[str]:
    """The lines that Graphviz draws, less the blank ones."""
    return [line[0] for line in _LINE.finditer(label) if not line[1] and line[0].strip()]


def _entity(char: str) -> str:
    return f"&#{ord(char)};"


def _character(match: re.Match[str]) -> str:
    decimal, hexadecimal, name = match.groups()
    if name:
        return chr(name2codepoint[name]) if name in name2codepoint else match[0]
    if decimal or hexadecimal:
        code = int(decimal) if decimal else int(hexadecimal, 16)
        return chr(code) if code <= sys.maxunicode else match[0]
    return "\\"
