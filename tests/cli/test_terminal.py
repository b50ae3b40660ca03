"""The real process, on a terminal."""

import os
import select
import time

import pytest

from tests.cli.conftest import COUNTER, DSL, PATIENCE, lamp, saved

termios = pytest.importorskip("termios")

CYAN = "\x1b[36m"


class Terminal:
    def __init__(self, start, ours, theirs):
        self._start, self._ours, self._theirs = start, ours, theirs

    def run(self, *arguments, **environment):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self._theirs)
        usual = {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "100"}
        return self._start(*DSL, *arguments, **streams, env=os.environ | usual | environment)

    def shown(self, until, keys=""):
        os.write(self._ours, keys.encode())
        seen, deadline = b"", time.monotonic() + PATIENCE
        while until.encode() not in seen:
            assert time.monotonic() < deadline and b"error:" not in seen, seen
            if select.select([self._ours], [], [], 1)[0]:
                seen += os.read(self._ours, 4096)
        return seen.decode(errors="replace")

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self._theirs)[3] & termios.ECHO)


@pytest.fixture
def terminal(start):
    ends = os.openpty()
    yield Terminal(start, *ends)
    for end in ends:
        os.close(end)


def test_keys_play_a_world_and_the_terminal_is_given_back(terminal):
    game = terminal.run("play", saved("c.dsl", COUNTER))
    assert CYAN in terminal.shown("quit") and not terminal.echoes
    assert "2 moves: up up" in terminal.shown("n = 2", "\x1b[A\x1b[A")
    assert "1 move: up" in terminal.shown("n = 1", "u")
    terminal.shown("action: ", "\r")
    terminal.shown("the goal is reached", "up up\n")
    terminal.shown("", "q")
    assert game.wait(PATIENCE) == 0 and terminal.echoes


def test_no_color_and_long_lines(terminal):
    text = " ".join(["word"] * 12)
    file = saved("p.dsl", f'experiment e:\n    show "{text}"\n    expect true\n')
    terminal.run("run", file, NO_COLOR="1", COLUMNS="40")
    shown = terminal.shown("1 run")
    assert "\x1b" not in shown and '\r\n    word word word word word"\r\n' in shown


def test_progress_tells_the_work_the_size_and_the_budget(terminal):
    terminal.run("learn", "--command", lamp(0.005))
    assert " moves, " in terminal.shown("% of the budget left")
