"""Runs one sweep on a cluster on this machine. It fails if an expectation does."""

import subprocess
import sys
from pathlib import Path

from distributed import LocalCluster

Path("sweep.dsl").write_text("""\
from std.worlds.little_prince import LittlePrince

experiment sweep(seed in 1..4):
    expect learn(LittlePrince, seed = seed).diversity == 4
""")
with LocalCluster(
    n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
) as cluster:
    command = "run", "sweep.dsl", "--cluster", cluster.scheduler_address
    subprocess.run([sys.executable, "-m", "worldsdsl", *command], check=True, timeout=120)
