"""Reading a machine from a DOT file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...check.signatures import BOX
from ...check.types import TEXT
from ...core.files import FilePath
from ..options import Option
from . import call

if TYPE_CHECKING:
    from ...interop.dot.reading import DotMachine


@call(
    BOX,
    {"path": TEXT},
    missing_output=Option(TEXT, "What a DOT file's missing transitions answer.", "TEXT"),
)
def load_dot(path: FilePath, *, missing_output: str | None = None) -> DotMachine:
    """Read a Mealy or Moore machine, a DFA or an MDP; a partial one needs `missing_output`."""
    from ...interop.dot import reading

    return reading.load_dot(path, missing_output=missing_output)
