from pathlib import Path

import pytest

import worldsdsl


@pytest.fixture(scope="session")
def world():
    return worldsdsl.load(Path(__file__).with_name("worlds.dsl")).world
