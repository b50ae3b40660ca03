from itertools import count
from types import SimpleNamespace

import pytest

from worldsdsl.core import budget


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Half a millisecond passes at each look, so that no result depends on the machine's speed."""
    looks = count()
    clock = SimpleNamespace(monotonic=lambda: next(looks) / 2000)
    monkeypatch.setattr(budget, "time", clock)
    return clock
