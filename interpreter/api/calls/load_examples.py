"""Reading labelled examples from a file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...check.signatures import EXAMPLES
from ...check.types import INT, TEXT, List
from ...core.files import FilePath
from ..options import Option, switch
from . import call

if TYPE_CHECKING:
    from ...core.examples import Examples


@call(
    EXAMPLES,
    {"path": TEXT},
    label=Option(TEXT, "The field or column that holds the label.", "NAME"),
    positive=Option(TEXT, "The label that counts as true.", "LABEL"),
    shape=Option(List(INT)),
    sensors=switch("Columns are sensors, not the cells of a board."),
)
def load_examples(
    path: FilePath,
    label: str | None = None,
    positive: str | None = None,
    shape: tuple[int, int] | None = None,
    sensors: bool = False,
) -> Examples:
    """Read a .jsonl, .json, .csv or .npz file. `shape` is that of a board written flat."""
    from ...interop.examples.reading import read_examples
    from ...interop.examples.rows import Layout

    return read_examples(path, Layout(label, positive, shape, sensors))
