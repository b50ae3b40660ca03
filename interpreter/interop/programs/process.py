"""Any program as a black box, over JSON lines on its standard streams."""

import codecs
import math
import os
import selectors
import shlex
import signal
import subprocess
import time
import weakref
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Self

from ...core.arguments import require
from ...core.errors import InputError, RunError
from .protocol import ProtocolError, read_greeting, read_reply, read_value, request

DEFAULT_TIMEOUT = 10.0
MAX_LINE_BYTES = 1_000_000
_GRACE_SECONDS = 0.5  # for a program to end by itself once its input is closed
_KEPT_ERROR_BYTES = 2_000
# Its input ends when this process dies, however that happens. Then it ends the group "$0".
_WATCHMAN = ("/bin/sh", "-c", 'read -r line; sleep 1; kill -s KILL -- "-$0" 2>/dev/null')


class ProcessBox:
    """Starts the command, with no shell. Closing the box ends it and all that it started.

    The box has a `reset` only if the program says that it has one. Any failure closes the box.
    """

    def __init__(self, command: str | Sequence[str], timeout: float = DEFAULT_TIMEOUT) -> None:
        if not 0 < timeout < math.inf:
            raise InputError(f"the time-out must be a positive number of seconds, not {timeout}")
        words = _words(command)
        self.timeout = timeout
        self._name = shlex.join(words)
        self._child = _Child(words)
        self._stop = weakref.finalize(self, self._child.stop)
        self._requests = 0
        try:
            greeting = read_greeting(self._child.read_line(self.timeout))
        except BaseException as error:
            raise self._failure(error, "before its greeting") from None
        self.actions, self.sensors = greeting.actions, greeting.sensors
        if greeting.reset:
            self.reset = self._reset

    def act(self, action: str, /) -> None:
        self._ask("act", action)

    def sense(self, sensor: str, /) -> Hashable:
        return self._ask("sense", sensor)

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reset(self) -> None:
        self._ask("reset", True)

    def _ask(self, verb: str, argument: str | bool) -> Hashable:
        if not self._stop.alive:
            raise RunError(f"the program `{self._name}` has been stopped")
        self._requests += 1
        line = request(self._requests, verb, argument)
        try:
            self._child.write(line)
            reply = read_reply(self._child.read_line(self.timeout), self._requests)
            return read_value(reply) if verb == "sense" else None
        except BaseException as error:
            raise self._failure(error, f"at the request {line.decode().strip()}") from None

    def _failure(self, error: BaseException, when: str) -> BaseException:
        """Stop the program, whose state is no longer known, and give what to raise."""
        self.close()
        if not isinstance(error, ProtocolError):
            return error
        message = f"the program `{self._name}` failed {when}: it {error}"
        if words := self._child.last_words():
            message += f"\nThe end of its standard error:\n{words}"
        return RunError(message)


def _words(command: str | Sequence[str]) -> list[str]:
    require(command, Sequence, "a command is a list of words, or one string")
    try:
        words = shlex.split(command) if isinstance(command, str) else [*map(str, command)]
    except ValueError as error:
        raise InputError(f"cannot split the command {command!r} into words: {error}") from None
    if not words:
        raise InputError("the command is empty")
    return words


class _Child:
    """A process in a group of its own, whose pipes never block us."""

    def __init__(self, words: list[str]) -> None:
        if os.name != "posix":
            raise InputError("running a program as a black box needs Linux, macOS or WSL")
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
            )
        except OSError as error:
            raise InputError(f"cannot start {words[0]!r}: {error.strerror}") from None
        self._watchman = subprocess.Popen(
            [*_WATCHMAN, str(self._process.pid)], stdin=pipe, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output = self._process.stdin, self._process.stdout
        self._log = self._process.stderr
        for stream in self._input, self._output, self._log:
            os.set_blocking(stream.fileno(), False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._output, selectors.EVENT_READ)
        self._selector.register(self._log, selectors.EVENT_READ)
        self._unread = self._errors = b""

    def write(self, line: bytes) -> None:
        try:
            written = self._input.write(line)
        except BrokenPipeError:
            return  # reading will find its last reply, or how it ended
        if written != len(line):
            raise ProtocolError("does not read its standard input")

    def read_line(self, timeout: float) -> bytes:
        deadline = time.monotonic() + timeout
        while (end := self._unread.find(b"\n", 0, MAX_LINE_BYTES)) < 0:
            if len(self._unread) >= MAX_LINE_BYTES:
                raise ProtocolError(f"wrote a line of over {MAX_LINE_BYTES:,} bytes")
            if (left := deadline - time.monotonic()) <= 0:
                raise ProtocolError(
                    self._ending(0)
                    or f"wrote no whole line within {timeout:g} s "
                    "(does it flush its output? is the time-out too short?)"
                )
            self._receive(left)
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        return line.removeprefix(codecs.BOM_UTF8)

    def last_words(self) -> str:
        return self._errors.decode(errors="replace").strip()

    def stop(self) -> None:
        try:
            self._input.close()
            self._output.close()
            self._ending(_GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):  # the group is empty already
                os.killpg(self._process.pid, signal.SIGKILL)
            self._watchman.kill()
            self._watchman.communicate()
            self._process.wait()
            self._keep_errors(self._log.read(65536))
            self._log.close()
            self._selector.close()

    def _receive(self, seconds: float) -> None:
        for key, _ in self._selector.select(min(seconds, 3600)):
            chunk = os.read(key.fd, 65536)
            if key.fileobj is self._log:
                self._keep_errors(chunk)
                if not chunk:
                    self._selector.unregister(self._log)
            elif chunk:
                self._unread += chunk
            else:
                raise ProtocolError(self._ending(_GRACE_SECONDS) or "closed its standard output")

    def _keep_errors(self, chunk: bytes | None) -> None:
        self._errors = (self._errors + (chunk or b""))[-_KEPT_ERROR_BYTES:]

    def _ending(self, patience: float) -> str | None:
        try:
            status = self._process.wait(patience)
        except subprocess.TimeoutExpired:
            return None
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
