"""All that the runs of a program depend on, to send to workers and to tell stale results by."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .. import grammar, stdlib
from ..api.program import Program
from ..diagnostics.source import Source
from ..syntax import tree
from ..syntax.parser import parse
from . import data


class Parcel(NamedTuple):
    path: str
    files: dict[str, str]
    data: dict[str, bytes]
    build: str

    @classmethod
    def of(cls, program: Program, experiments: Iterable[str]) -> Parcel:
        gathered: dict[str, bytes] = {}
        for name in experiments:
            gathered |= data.gather(program.experiments[name])
        return cls(str(program.path), dict(program.files), gathered, build())

    def digest(self) -> str:
        """It ignores which values a sweep takes, so that widening one keeps the runs done."""
        files = self.files | {self.path: _without_sweeps(Source(self.path, self.files[self.path]))}
        texts = [repr(self.build), *map(repr, sorted(files.items())), repr(sorted(self.data))]
        return _digest([*map(str.encode, texts), *(self.data[name] for name in sorted(self.data))])


@cache
def build() -> str:
    """Names this very worldsdsl. The version number alone would miss a change in a checkout."""
    folders = [
        Path(__file__).parents[1],
        Path(grammar.__file__).parent,
        Path(stdlib.__file__).parent,
    ]
    paths = {p for f in folders for end in ("py", "dsl", "lark") for p in f.rglob(f"*.{end}")}
    return _digest(sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def _without_sweeps(source: Source) -> str:
    experiments = [node for node in parse(source) if isinstance(node, tree.Experiment)]
    text = source.text
    for span in reversed([values.span for node in experiments for _, values in node.sweep]):
        text = text[: span.start] + "\n" * span.text.count("\n") + text[span.end :]
    return text
