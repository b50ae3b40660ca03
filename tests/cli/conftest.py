import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from worldsdsl.cli.main import dsl as command

DSL = [sys.executable, "-m", "worldsdsl"]

COUNTER = """\
world Counter(top = 3):
    state n: 0..top = 0
    action up when n < top: n += 1
    action down when n > 0: n -= 1
    sensor full = n == top
    goal n == top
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


def started(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*DSL, *arguments], **streams | options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines_in(name):
    return Path(name).read_bytes().count(b"\n") if Path(name).exists() else 0
