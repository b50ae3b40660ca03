"""One writer for a file. The system frees the lock when its holder dies, so none goes stale."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

from ...core.errors import InputError

if sys.platform == "win32":
    import msvcrt

    def _lock(file: FileIO, wait: bool) -> None:
        file.seek(2**31 - 2)  # a locked byte cannot be read, so it lies far past the data
        msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)

    def _unlock(file: FileIO) -> None:
        """Closing the file does it."""

else:
    import fcntl

    def _lock(file: FileIO, wait: bool) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))

    def _unlock(file: FileIO) -> None:
        """Closing the file would not do it while a forked child lives."""
        fcntl.flock(file, fcntl.LOCK_UN)


@contextmanager
def locked(file: FileIO, wait: bool) -> Iterator[None]:
    try:
        _lock(file, wait)
    except (BlockingIOError, PermissionError):
        raise InputError(
            f"another run is writing {file.name}; let it end, or name another file"
        ) from None
    except OSError as error:
        raise InputError(f"cannot lock {file.name}: {error.strerror}") from None
    try:
        yield
    finally:
        _unlock(file)
