"""The real process, and the ways in which it can be cut short."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.cli.conftest import COUNTER, DSL, PATIENCE, lamp, lines_in, saved, wait_until
from worldsdsl.core.errors import InputError
from worldsdsl.core.files import write_text

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

LONG = "experiment e(n in 1..20000): show n\n"


def ended(process):
    out, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err and "Exception" not in err and "worldsdsl itself" not in err
    return process.returncode, out, err


def test_check_loads_nothing_heavy_and_needs_no_cache(start):
    saved("cache", "a file where a folder should be")
    environment = os.environ | {"XDG_CACHE_HOME": str(Path("cache").resolve())}
    environment["PYTHONPROFILEIMPORTTIME"] = "1"
    process = start(*DSL, "check", saved("c.dsl", COUNTER), env=environment)
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (0, "c.dsl: ok (1 world)\n")
    loaded = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "lark" in loaded
    assert not loaded & {"numpy", "scipy", "z3", "rich", "pygraphviz", "jinja2", "msgspec"}


def test_a_closed_pipe_ends_quietly(start):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(*DSL, "worlds", "sokoban", stdout=writing)
    os.close(writing)
    assert ended(process) == (1, None, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output(start):
    with Path("/dev/full").open("w") as full:
        status, _, err = ended(start(*DSL, "worlds", stdout=full))
    assert (status, err) == (2, "error: cannot write the output: No space left on device\n")


def test_a_file_that_cannot_be_finished_leaves_the_earlier_one(start):
    import resource

    saved("out.csv", "earlier")
    file = saved("p.dsl", "experiment e(n in 1..100): show n\n")
    process = start(
        *DSL,
        *("run", file, "--csv", "out.csv"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "XDG_CACHE_HOME": str(Path.cwd() / "c")},
    )
    status, _, err = ended(process)
    assert status == 2 and "cannot write out.csv" in err
    assert Path("out.csv").read_text() == "earlier" and not list(Path().glob(".*"))


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, "2"), (signal.SIGTERM, "1")])
def test_a_stopped_sweep_keeps_its_runs_and_leaves_no_process(stop, jobs, start):
    saved("out.csv", "earlier")
    options = "--jobs", jobs, "--results", "done.jsonl", "--csv", "out.csv"
    process = start(*DSL, "run", saved("p.dsl", LONG), *options)
    wait_until(lambda: lines_in("done.jsonl") > 3, process)
    os.killpg(process.pid, stop)
    status, out, _ = ended(process)  # a worker that lived on would hold the pipes open
    assert status == 1 and "1 interrupted" in out
    assert Path("out.csv").read_text() == "earlier"
    assert "interrupted" in Path("out.failed.csv").read_text()


def test_sigterm_gives_the_model_so_far_and_ends_the_box(start):
    process = start(*DSL, "learn", "--command", lamp(0.05), "--record", "t", "--out", "m.json")
    wait_until(lambda: lines_in("t") > 2, process)
    process.terminate()
    status, out, err = ended(process)
    assert status == 1 and "interrupted" in out and "--resume" in err
    assert Path("m.json").exists() and Path("t").read_bytes().endswith(b"\n")
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_private_file_stays_private_and_a_link_stays_a_link():
    Path(saved("real.txt", "earlier")).chmod(0o600)
    Path("link.txt").symlink_to("real.txt")
    write_text("link.txt", "later")
    assert Path("link.txt").is_symlink() and Path("real.txt").read_text() == "later"
    assert Path("real.txt").stat().st_mode & 0o777 == 0o600


def test_only_an_ordinary_file_is_replaced():
    os.mkfifo("pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        write_text("pipe", "text")
    write_text("x" * 255, "the longest name")
    assert Path("pipe").is_fifo() and len(list(Path().iterdir())) == 2
