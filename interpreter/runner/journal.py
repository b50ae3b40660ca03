"""A file of finished runs, written as they finish, so that a rerun can skip them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

import msgspec

from ..core.errors import InputError
from ..core.files import FilePath, write_text
from ..core.stamped import Stamp, decode, decode_stamped, encode
from ..reports.runs import Run
from .record import Task

KIND, VERSION = "results file", 1


class _Line(msgspec.Struct):
    key: str
    drawn: bool
    run: Run


class Journal:
    """A run is found again only under the same `digest`, of the program and all that it reads."""

    def __init__(self, file: FileIO, lines: list[_Line], digest: str) -> None:
        self._file, self._digest = file, digest
        self._lines = {line.key: line for line in lines}

    def find(self, task: Task) -> Run | None:
        line = self._lines.get(self._key(task))
        return line.run if line and (line.drawn or not task.drawn) else None

    def keep(self, task: Task, run: Run) -> None:
        """A run that was cut short, or could not read its input, may go better next time."""
        if run.outcome not in ("interrupted", "invalid", "lost"):
            _append(self._file, encode(_Line(self._key(task), task.drawn, run)) + b"\n")

    def _key(self, task: Task) -> str:
        return hashlib.sha256(f"{self._digest} {task.job!r}".encode()).hexdigest()[:32]


@contextmanager
def open_journal(path: FilePath, digest: str) -> Iterator[Journal]:
    if not Path(path).exists() or not Path(path).stat().st_size:
        write_text(path, encode(Stamp(f"worldsdsl {KIND}", VERSION)).decode() + "\n")
    content = Path(path).read_bytes()
    header, *rest = content.splitlines()
    _check(path, header)
    lines = []
    for text in rest:
        with suppress(InputError):  # torn: it is run again
            lines.append(decode(text, _Line))
    with FileIO(path, "a") as file:
        _append(file, b"" if content.endswith(b"\n") else b"\n")
        yield Journal(file, lines, digest)


def _check(path: FilePath, line: bytes) -> None:
    try:
        decode_stamped(line, Stamp, KIND, VERSION)
    except InputError as failure:
        raise InputError(f"cannot add results to {path}: {failure}") from None


def _append(file: FileIO, data: bytes) -> None:
    try:
        while data:
            data = data[file.write(data) :]
    except OSError as failure:
        raise InputError(f"cannot write {file.name}: {failure.strerror}") from None
