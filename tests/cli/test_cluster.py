"""A real Dask scheduler and its workers, on loopback, in a folder of their own."""

import json
import logging
import os
import signal
import subprocess
import sys

import pytest

from tests.cli.conftest import COUNTER, DSL, PATIENCE, TOGGLE, dsl, json_of, saved, wait_until
from tests.cli.test_sweeps import SWEEP
from worldsdsl.runner import cluster

distributed = pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

# The first worker to begin a third run is killed in the middle of it.
DOOM = """\
import os, pathlib, signal, distributed

class Doom(distributed.WorkerPlugin):
    begun = 0

    def transition(self, key, start, finish, **rest):
        self.begun += finish == "executing" and key.startswith("run-")
        if self.begun == 3 and not pathlib.Path("killed").exists():
            pathlib.Path("killed").touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)

async def dask_setup(worker):
    await worker.plugin_add(Doom(), name="doom")
"""

# The cluster may run another version of Python, which bytecode would crash.
NO_BYTECODE = """\
import os, sys

def refuse(event, arguments):
    if event == "pickle.find_class" and "_make_function" in arguments:
        os._exit(1)

sys.addaudithook(refuse)
"""


def test_a_sweep_outlives_a_worker_and_gives_the_serial_results(
    start, tmp_path_factory, monkeypatch
):
    saved("counter.dsl", COUNTER), saved("toggle.dot", TOGGLE)
    file = saved("sweep.dsl", SWEEP)
    elsewhere = tmp_path_factory.mktemp("cluster")
    contact = elsewhere / "scheduler.json"

    def dask(*arguments, **options):
        words = sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", contact
        return start(*words, cwd=elsewhere, stderr=subprocess.DEVNULL, **options)

    bare = tmp_path_factory.mktemp("bare")
    saved(bare / "worldsdsl.py", "raise ImportError('a scheduler must not need it')")
    saved(bare / "sitecustomize.py", NO_BYTECODE)
    scheduler = dask("scheduler", "--port", "0", env=os.environ | {"PYTHONPATH": str(bare)})
    wait_until(lambda: contact.exists() and contact.read_text().endswith("}"), scheduler)
    address = json.loads(contact.read_text())["address"]
    doom = saved(elsewhere / "doom.py", DOOM)
    workers = [dask("worker", "--no-nanny", "--preload", doom, "--nthreads", n) for n in "12"]
    with distributed.Client(address, timeout=PATIENCE) as client:
        client.wait_for_workers(2, timeout=PATIENCE)

    sweep = start(*DSL, "run", file, "--cluster", address, "--json")
    out, err = sweep.communicate(timeout=PATIENCE)
    assert (sweep.returncode, err) == (0, "")
    assert json.loads(out) == json_of("run", file)
    assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}

    scheduler.kill(), scheduler.wait(PATIENCE)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.1)
    assert "cannot reach" in dsl("run", file, "--cluster", address, status=2).stderr
    # Dask warns when a result dies with its worker, though it then makes the result again.
    assert not logging.getLogger("distributed.client").isEnabledFor(logging.WARNING)
