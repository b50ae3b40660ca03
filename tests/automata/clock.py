"""Time limits by the process's own clock, so that a busy machine changes nothing."""

import time
from contextlib import contextmanager
from unittest.mock import patch

import worldsdsl
from worldsdsl.engines.automata import probe


@contextmanager
def cpu_clock():
    with (
        patch.object(time, "monotonic", time.process_time),
        patch.object(probe, "monotonic", time.process_time),
    ):
        yield


def overshoot(box, timeout, **options):
    """The model, and the seconds by which `learn` outlasted its time."""
    with cpu_clock():
        began = time.process_time()
        model = worldsdsl.learn(box, timeout=timeout, **options)
        return model, time.process_time() - began - timeout
