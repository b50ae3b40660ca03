from itertools import count
from types import SimpleNamespace

import pytest

from worldsdsl.engines.induce import meter


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """A millisecond passes at each look, so that no result depends on the machine's speed."""
    looks = count()
    clock = SimpleNamespace(monotonic=lambda: next(looks) / 1000)
    monkeypatch.setattr(meter, "time", clock)
    return clock
