"""Writing down every move and reading as it happens, and going on from what was written."""

import os
import signal
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from typing import Literal

from ...core.environment import Environment, Resettable
from ...core.errors import InputError, RunError
from ...core.files import FilePath
from ...core.readings import from_json, to_json
from ...core.stamped import encode
from ...engines.automata.trace import RESET, Trace
from .files import Event, TraceFile, header, load_trace
from .lock import locked

Resume = Literal["replay", "continue"]


class Recorder:
    """A box that writes to a trace file. `history` holds what the file held at first.

    A move's line is written before the move and ended after it. So a file whose last line is a
    move with no newline says that the box may or may not have made that move.
    """

    def __init__(self, box: Environment, file: FileIO, history: Trace) -> None:
        self.actions, self.sensors = history.actions, history.sensors
        self.history = history
        self.box = box
        self._file = file
        self._moves = {action: encode(Event(act=action)) for action in self.actions}
        self._busy = self._interrupted = self._in_doubt = False
        if isinstance(box, Resettable):
            self.reset = partial(self._move, encode(Event(reset=True)), box.reset)

    def act(self, action: str, /) -> None:
        self._move(self._moves[action], lambda: self.box.act(action))

    def sense(self, sensor: str, /) -> Hashable:
        """The value as the file will give it back, so that a resumed run sees the same."""
        self._begin()
        try:
            data = to_json(self.box.sense(sensor))
            self._write(encode(Event(sense=sensor, value=data)) + b"\n")
            return from_json(data)
        finally:
            self._busy = False

    def interrupt(self, *_: object) -> None:
        """Ctrl-C lets the exchange under way finish. A second one does not wait."""
        self._interrupted = self._busy and not self._interrupted
        if not self._interrupted:
            raise KeyboardInterrupt

    def _move(self, line: bytes, make: Callable[[], None]) -> None:
        self._begin()
        try:
            self._write(line)
            self._in_doubt = True
            make()
            self._write(b"\n")
        finally:
            self._busy = False

    def _begin(self) -> None:
        if self._interrupted:
            self._interrupted = False
            raise KeyboardInterrupt
        if self._in_doubt:
            raise RunError(f"the last line of {self._file.name} was left unfinished; resume it")
        self._busy = True

    def _write(self, data: bytes) -> None:
        self._in_doubt = True
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise RunError(f"cannot write {self._file.name}: {error.strerror}") from None
        self._in_doubt = False


@contextmanager
def record(box: Environment, path: FilePath, resume: Resume | None = None) -> Iterator[Recorder]:
    """Record the box in a new file, or with `resume` go on with an earlier one.

    "replay" takes a box that was started afresh. If the file has resets it resets it; else it
    repeats the moves and checks each reading. "continue" takes one that stands where the file ends.
    The file is locked before it is read or the box is moved, so a second run on it is refused.
    """
    if resume not in (None, "replay", "continue"):
        raise InputError(f"resume is 'replay' or 'continue', not {resume!r}")
    file, created = _open(path, create=resume is None)
    with file, locked(file, wait=created):
        if resume is not None:
            saved = _resume(box, path, resume)
        elif created:
            saved = _begin(box, file)
        else:
            raise InputError(f"{path} exists already; resume from it, or remove it to start again")
        _write_at(file, saved.length, b"\n")
        recorder = Recorder(box, file, saved.trace)
        if resume == "replay" and RESET in saved.trace.moves:  # a replay could meet a glitch
            recorder.reset()
            saved.trace.add_move(RESET)
        with _on_interrupt(recorder.interrupt):
            yield recorder


def _open(path: FilePath, create: bool) -> tuple[FileIO, bool]:
    """The file, unbuffered so that a kill loses nothing, and whether this call made it."""
    try:
        if create:
            with suppress(FileExistsError):
                return FileIO(os.path.realpath(path), "x+"), True
        return FileIO(os.fspath(path), "r+"), False
    except OSError as error:
        verb = "write" if create or Path(path).exists() else "read"
        raise InputError(f"cannot {verb} {path}: {error.strerror}") from None


def _begin(box: Environment, file: FileIO) -> TraceFile:
    try:
        _write_at(file, 0, header(box.actions, box.sensors).encode())
        return load_trace(file.name)
    except BaseException:
        Path(file.name).unlink()  # it could be neither resumed nor begun again
        raise


def _resume(box: Environment, path: FilePath, resume: Resume) -> TraceFile:
    saved = load_trace(path)
    trace = saved.trace
    if differing := {*trace.actions} ^ {*box.actions} or {*trace.sensors} ^ {*box.sensors}:
        raise InputError(f"{path} is the trace of another box: only one has {min(differing)!r}")
    if resume == "continue" and saved.doubtful:
        raise InputError(
            f"{path} ends in the middle of the move {saved.doubtful.act or 'reset'!r}, so where "
            "the box stands is not known; start the box afresh and resume by replay"
        )
    if mismatch := _replay(box, trace) if resume == "replay" else _mismatch(box, trace, trace.now):
        state = "in its starting state" if resume == "replay" else "where the trace ends"
        raise RunError(
            f"cannot resume from {path}: {mismatch}. "
            f"The box was not {state}, has changed, or is not deterministic"
        )
    return saved


def _replay(box: Environment, trace: Trace) -> str | None:
    if RESET in trace.moves:
        if not isinstance(box, Resettable):
            raise InputError("the trace has resets, but the box has no reset")
        return None
    for time in range(trace.now):
        if mismatch := _mismatch(box, trace, time):
            return mismatch
        box.act(trace.actions[trace.moves[time]])
    return _mismatch(box, trace, trace.now)


def _mismatch(box: Environment, trace: Trace, time: int) -> str | None:
    for number, reading in trace.readings[time].items():
        sensor, then = trace.sensors[number], trace.values[reading]
        if (now := box.sense(sensor)) != then:
            return f"after {time:,} moves {sensor} was {then!r:.80}, but now it is {now!r:.80}"
    return None


def _write_at(file: FileIO, position: int, data: bytes) -> None:
    """Whatever followed, such as a torn line, is cut off."""
    try:
        file.seek(position)
        while data:
            data = data[file.write(data) :]
        file.truncate()
    except OSError as error:
        raise InputError(f"cannot write {file.name}: {error.strerror}") from None


@contextmanager
def _on_interrupt(handler: Callable[..., None]) -> Iterator[None]:
    ours = threading.current_thread() is threading.main_thread() and (
        signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if ours:
        signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
