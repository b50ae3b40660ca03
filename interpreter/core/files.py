"""Reading and writing the user's files."""

import os
from contextlib import suppress
from pathlib import Path

from .errors import InputError

FilePath = str | os.PathLike[str]


def read_text(path: FilePath) -> str:
    """A file in one of our own formats, which are UTF-8."""
    try:
        return _with_plain_line_ends(_read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_foreign_text(path: FilePath) -> str:
    """A file that another program saved, such as a spreadsheet.

    Beautiful Soup goes by the byte-order mark and then by the order given. Detectors that go by
    the statistics of prose misread boards, even in UTF-8.
    """
    from bs4 import UnicodeDammit  # slow to import

    if not (content := _read_bytes(path)):
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text or decoded.contains_replacement_characters:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return _with_plain_line_ends(text)


def _read_bytes(path: FilePath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: FilePath, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: FilePath, content: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the earlier one whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".worldsdsl-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        with draft.open("xb") as file:
            if target.exists():  # a private file stays private
                draft.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
