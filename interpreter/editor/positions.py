"""Between the editor's positions and the checker's.

The checker reads text with plain line ends and composed accents, and counts characters. An editor
has the text as it is, and usually counts UTF-16 units.
"""

import bisect
import re

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from ..check.scope import key
from ..diagnostics.source import Span


def _plain(line: str) -> str:
    return key(line.removeprefix("\ufeff"))


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._lines, self._units = re.split(r"\r\n?|\n", text), codec.client_num_units

    @property
    def plain(self) -> str:
        return _plain("\n".join(self._lines))

    def place(self, position: lsp.Position) -> tuple[int, int]:
        """The row and the column, from 0."""
        row = min(position.line, len(self._lines) - 1)
        line = self._lines[row]
        end = bisect.bisect_left(
            range(len(line)), position.character, key=lambda n: self._units(line[:n])
        )
        return row, len(_plain(line[:end]))

    def position(self, row: int, column: int) -> lsp.Position:
        row = min(row, len(self._lines) - 1)
        line = self._lines[row]
        end = bisect.bisect_right(
            range(1, len(line) + 1), column, key=lambda n: len(_plain(line[:n]))
        )
        return lsp.Position(row, self._units(line[:end]))

    def range(self, span: Span) -> lsp.Range:
        start, end = (
            self.position(it.line - 1, it.column - 1)
            for it in (span, span._replace(start=span.end))
        )
        return lsp.Range(start, end)
