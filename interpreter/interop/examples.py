"""Reading labelled examples from JSON Lines, JSON, CSV and .npz files."""

from pathlib import Path

from ..core.errors import InputError
from ..core.examples import Examples
from ..core.files import FilePath, read_text
from .example_arrays import read_npz
from .example_records import read_json, read_json_lines
from .example_rows import Layout, truths
from .example_tables import read_csv

TEXT_READERS = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".data": read_csv,
}


def load_examples(
    path: FilePath,
    label: str | None = None,
    positive: str | None = None,
    shape: tuple[int, int] | None = None,
    sensors: bool = False,
) -> Examples:
    """The file's suffix tells its format. The options are those of `Layout`."""
    suffix, layout = Path(path).suffix.lower(), Layout(label, positive, shape, sensors)
    if suffix != ".npz" and suffix not in TEXT_READERS:
        endings = ", ".join(TEXT_READERS)
        raise InputError(f"{path}: the name of a file of examples ends in {endings} or .npz")
    text = "" if suffix == ".npz" else read_text(path)
    try:
        rows = read_npz(path, layout) if suffix == ".npz" else TEXT_READERS[suffix](text, layout)
        return Examples.of([row.percept for row in rows], truths(rows, positive))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
