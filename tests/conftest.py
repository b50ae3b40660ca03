import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout."""
    return SHARED


def pytest_collection_modifyitems(config, items):
    """Tests of outside data are no part of a checkout that lacks it."""
    absent = [] if SHARED.is_dir() else [item for item in items if "shared" in item.fixturenames]
    config.hook.pytest_deselected(items=absent)
    items[:] = [item for item in items if item not in absent]


def pytest_sessionfinish(session):
    """CI installs all that the tests need, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nFAILED: tests were skipped in CI; `pytest -rs` lists them")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
