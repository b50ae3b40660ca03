import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE

import pytest
from click.testing import CliRunner

from worldsdsl.cli.main import dsl as command

DSL = [sys.executable, "-m", "worldsdsl"]
PATIENCE = 100  # seconds, for anything that another process does

COUNTER = """\
world Counter(top = 3):
    state n: 0..top = 0
    action up when n < top: n += 1
    action down when n > 0: n -= 1
    sensor full = n == top
    goal n == top
"""

TOGGLE = """digraph {
  __start0 -> a
  a -> b [label="press/on"]; a -> a [label="wait/off"]
  b -> a [label="press/off"]; b -> b [label="wait/on"]
}"""

ONE = """\
operators Own:
    op Xs(p: Map) -> Mask = cells(p, "x")
    op One(m: Mask) -> bool = count(m) == 1
    op Lone(m: Mask) -> bool = count(m) > 0 and count(m) < 2
"""

LAMP = """\
import json, os, pathlib, sys, time
pathlib.Path("pid").write_text(str(os.getpid()))
print(json.dumps({"protocol": 1, "actions": ["flip", "stay"], "sensors": ["lit"]}), flush=True)
lit = False
for line in sys.stdin:
    time.sleep(float(sys.argv[1]))
    request = json.loads(line)
    lit ^= request.get("act") == "flip"
    value = {"value": lit} if "sense" in request else {}
    print(json.dumps({"id": request["id"]} | value), flush=True)
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dsl(*arguments, status=0, input=None):
    result = CliRunner().invoke(command, arguments, input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def json_of(*arguments, **options):
    return json.loads(dsl(*arguments, "--json", **options).stdout)


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture
def start():
    """Starts a process as a shell's foreground job, and leaves none of its group behind."""
    with ExitStack() as stack:

        def started(*words, **options):
            pipes = {"stdin": subprocess.DEVNULL, "stdout": PIPE, "stderr": PIPE, "text": True}
            # A background job ignores SIGINT, and its children would too.
            before = signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                process = subprocess.Popen(words, start_new_session=True, **pipes | options)
            finally:
                signal.signal(signal.SIGINT, before)
            stack.enter_context(process)
            stack.callback(_end_group, process)
            return process

        yield started


def _end_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.communicate(timeout=PATIENCE)
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lamp(delay=0):
    """The command of a program to learn."""
    return shlex.join([sys.executable, saved("lamp.py", LAMP), str(delay)])


def lines_in(name):
    return Path(name).read_bytes().count(b"\n") if Path(name).exists() else 0
