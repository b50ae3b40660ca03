import multiprocessing
import pickle
from pathlib import Path

import pytest

import worldsdsl
from tests.cli.conftest import COUNTER, TOGGLE, dsl, lines_in, saved
from worldsdsl.core.errors import InputError
from worldsdsl.runner import workers
from worldsdsl.runner.bundle import Parcel
from worldsdsl.runner.record import record
from worldsdsl.runner.run import jobs
from worldsdsl.runner.sweeps import sweep, tasks_of

SWEEP = """\
from "counter.dsl" import Counter
experiment counters(top in [2, 3], seed in 0..7):
    let model = learn(Counter(top), max_moves = 20 + seed)
    show model.stop, model.senses
experiment files(name in ["toggle.dot"]):
    show load_dot(name).states
"""


@pytest.fixture
def file():
    saved("counter.dsl", COUNTER), saved("toggle.dot", TOGGLE)
    return saved("sweep.dsl", SWEEP)


def skipped(*arguments):
    """How many runs the file of results held."""
    told = dsl("run", *arguments, "--results", "done.jsonl").stderr
    return int(told.split()[0]) if "are in done.jsonl" in told else 0


def test_two_processes_give_the_same_text_table_and_report(file):
    outputs = []
    for count in "12":
        text = dsl("run", file, "--jobs", count, "--csv", "t.csv", "--report", "r.html").stdout
        outputs.append((text, Path("t.csv").read_text(), Path("r.html").read_text()))
    assert outputs[0] == outputs[1]


def test_jobs_need_no_posix_signals(file, monkeypatch):
    monkeypatch.delattr("signal.pthread_sigmask")
    assert dsl("run", file, "--jobs", "2").stdout == dsl("run", file).stdout


def test_the_runs_of_a_process_that_dies_are_made_again(file):
    program = worldsdsl.load(file)
    tasks = tasks_of(jobs(program, ["counters"]), drawn=False)[:6]
    parcel = Parcel.of(program, ["counters"])
    runs = sweep(tasks, lambda waiting: workers.on_cores(parcel, 1, waiting))
    first = next(runs)
    [worker] = multiprocessing.active_children()
    worker.kill()
    assert [run.entries[0].values for run in (first, *runs)] == [
        record(program, task).entries[0].values for task in tasks
    ]


def test_a_rerun_skips_what_is_done_and_says_the_same(file):
    first = dsl("run", file, "--results", "done.jsonl").stdout
    assert dsl("run", file, "--results", "done.jsonl").stdout == first
    assert lines_in("done.jsonl") == 1 + 17
    saved(file, SWEEP.replace("0..7", "0..9"))
    assert skipped(file) == 17


def test_a_stale_run_is_never_used(file):
    assert [skipped(file, "files"), skipped(file, "files")] == [0, 1]
    assert skipped(file, "files", "--seed", "1") == 0
    assert skipped(file, "files", "--report", "r.html") == 0  # it has no pictures
    changes = [
        ("toggle.dot", TOGGLE.replace("off", "out")),
        ("counter.dsl", COUNTER.replace("= 3", "= 4")),
        (file, SWEEP.replace(".states", ".states + 1")),
    ]
    for change in changes:
        saved(*change)
        assert skipped(file, "files") == 0


def test_a_torn_line_is_run_again(file):
    skipped(file, "files")
    Path("done.jsonl").write_bytes(Path("done.jsonl").read_bytes()[:-20])
    assert [skipped(file, "files"), skipped(file, "files")] == [0, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("my notes\n", "not a worldsdsl results file"),
        ('{"format":"worldsdsl results file","version":2}', "upgrade"),
    ],
)
def test_another_file_is_refused_and_left_alone(file, content, cause):
    assert cause in dsl("run", file, "--results", saved("x", content), status=2).stderr
    assert Path("x").read_text() == content


def test_a_worker_of_another_version_is_refused(file):
    parcel = Parcel.of(worldsdsl.load(file), [])._replace(build="another")
    with pytest.raises(InputError, match="another version"):
        workers.work(pickle.dumps(parcel), b"")
