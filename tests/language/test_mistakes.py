"""Each file in `mistakes/` ends with the messages that it must give, on lines that start `#>`.

After a change of wording, `python -m tests.language.test_mistakes` rewrites them for review.
"""

import contextlib
import warnings
from pathlib import Path

import pytest

import worldsdsl

FOLDER = Path(__file__).with_name("mistakes")
FILES = sorted(FOLDER.glob("*.dsl"))


def snapshot(path):
    """The file as it should read, given what the checker says of it now."""
    source = path.read_text(encoding="utf-8").partition("\n#>")[0]
    with (
        contextlib.chdir(FOLDER),
        warnings.catch_warnings(action="error", category=UserWarning),
        pytest.raises((worldsdsl.DslError, UserWarning)) as caught,
    ):
        worldsdsl.load(path.name)
    return (
        source + "".join(f"\n#> {line}".rstrip() for line in str(caught.value).split("\n")) + "\n"
    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_message(path):
    assert snapshot(path) == path.read_text(encoding="utf-8")


if __name__ == "__main__":
    for file in FILES:
        file.write_text(snapshot(file), encoding="utf-8")
