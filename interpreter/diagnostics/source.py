"""Source text, and places in it."""

from typing import NamedTuple


class Source(NamedTuple):
    name: str
    text: str

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Span(NamedTuple):
    """The characters from `start` up to `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def line_text(self) -> str:
        return self.source.text[self.start - self.column + 1 :].partition("\n")[0]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
