"""Reading examples from JSON Lines, JSON, CSV and .npz files."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...core.examples import Examples, Percept, read_inputs
from ...core.files import FilePath, read_foreign_text
from .arrays import MAX_BYTES, read_npz
from .records import is_task, read_json, read_json_lines
from .rows import Layout, Row, labels
from .tables import read_csv

TEXT_READERS = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".txt": read_csv,  # Excel's name for tab-separated text
    ".data": read_csv,
}


def read_examples(path: FilePath, layout: Layout) -> Examples:
    """The file's suffix tells its format."""
    with _rows(path, layout) as rows:
        return Examples.of([row.percept for row in rows], labels(rows, layout.positive))


def questions_of(path: FilePath) -> list[Row]:
    """The pairs that a task keeps for its test, whose outputs may be left out."""
    if Path(path).suffix.lower() != ".json" or not is_task(read_foreign_text(path)):
        return []
    with _rows(path, Layout(labelled=False, part="test")) as rows:
        return rows


def load_unlabelled(
    path: FilePath,
    label: str | None = None,
    shape: tuple[int, int] | None = None,
    sensors: bool = False,
) -> list[Percept]:
    """Grids or readings for `Concept.predict`. A field that is named as a label is left out."""
    with _rows(path, Layout(label, None, shape, sensors, labelled=False, part="test")) as rows:
        percepts = [row.percept for row in rows]
        read_inputs(percepts)  # so that a fault is told with the file's name
        return percepts


@contextmanager
def _rows(path: FilePath, layout: Layout) -> Iterator[list[Row]]:
    """An error in the rows, or in what the caller makes of them, names the file."""
    suffix = Path(path).suffix.lower()
    if suffix != ".npz" and suffix not in TEXT_READERS:
        endings = ", ".join(TEXT_READERS)
        raise InputError(f"{path}: the name of a file of examples ends in {endings} or .npz")
    if layout.shape is not None and np.shape(layout.shape) != (2,):
        raise InputError(f"shape is rows and columns, as in (6, 7), not {layout.shape!r}")
    if Path(path).is_file() and Path(path).stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a file of examples may take at most {MAX_BYTES >> 30} GiB")
    text = "" if suffix == ".npz" else unicodedata.normalize("NFC", read_foreign_text(path))
    try:
        yield read_npz(path, layout) if suffix == ".npz" else TEXT_READERS[suffix](text, layout)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
