"""Results go to standard output; progress and errors to standard error."""

import json
import os
import re
import shutil
import sys
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

import click

JSON_VERSION = 1

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ERROR_WORD = re.compile(r"^(.*?)(error:)", re.MULTILINE)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def styled(text: str, **style: Any) -> str:
    """Control characters in a user's text are shown, never obeyed."""
    harmless = _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
    return click.style(harmless, **style) if style else harmless


def say(*parts: str, err: bool = False) -> None:
    """Prints a line of `styled` parts; in a pipe or under NO_COLOR, without their styles."""
    coloured = is_terminal(sys.stderr if err else sys.stdout) and not os.environ.get("NO_COLOR")
    click.echo("".join(parts), err=err, color=coloured)


def say_lines(lines: Iterable[str], indent: int = 0) -> None:
    """On a terminal, a long line breaks between words and keeps its indent."""
    width = shutil.get_terminal_size().columns if is_terminal(sys.stdout) else sys.maxsize
    for line in lines:
        text = " " * indent + styled(line)
        if len(text) > width:
            hang = " " * (indent + 2)
            text = textwrap.fill(
                text, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
            )
        say(text)


def say_table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    numeric: Sequence[bool] = (),
    indent: int = 0,
) -> None:
    """Columns are set to the left, but for those marked as numeric."""
    lines = [[styled(cell).replace("\n", " ") for cell in line] for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = [str.rjust if right else str.ljust for right in (*numeric, *[False] * len(widths))]
    for number, line in enumerate(lines):
        cells = (side(cell, width) for side, cell, width in zip(sides, line, widths, strict=False))
        say(" " * indent, styled("  ".join(cells).rstrip(), **{} if number else {"dim": True}))


def say_raw(text: str) -> None:
    """A file's content: UTF-8, with its line ends as they are."""
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def say_json(document: dict[str, Any]) -> None:
    click.echo(json.dumps({"version": JSON_VERSION} | document, indent=2))


def note(text: str) -> None:
    say(styled(text, dim=True), err=True)


@contextmanager
def warnings_as_notes(reword: Callable[[str], str] = str) -> Iterator[None]:
    """Each is shown at once, without Python's file name and line."""
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: note(f"note: {reword(str(message))}")
        yield


def complain(message: str) -> None:
    """A message that has no `FILE:LINE:COLUMN: error:` of its own is given `error:`."""
    text = styled(message if ": error: " in message.partition("\n")[0] else f"error: {message}")
    mark = click.style("error:", fg="red", bold=True)
    say(_ERROR_WORD.sub(lambda match: match[1] + mark, text), err=True)
