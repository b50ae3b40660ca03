"""Reading and writing the user's files."""

import os
from contextlib import suppress
from pathlib import Path

from .errors import InputError

FilePath = str | os.PathLike[str]


def read_text(path: FilePath) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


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
