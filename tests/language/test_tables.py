"""The parser's cache only saves time, whatever has become of it."""

import lark
import pytest

from worldsdsl.syntax import tables


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """Lists each building of the tables, which is skipped here as it is slow."""
    ready, built = tables.tables(), []
    monkeypatch.setattr(tables, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(tables, "_build", lambda text: built.append(text) or ready)
    return built


def parses():
    parser = tables.tables.__wrapped__()
    return parser.parse("const a = 1\n").children[0].data == "constant"


def test_a_damaged_cache_is_replaced(builds, tmp_path):
    assert parses() and parses() and len(builds) == 1
    [file] = (tmp_path / "worldsdsl").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-9], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        file.write_bytes(damaged)
        assert parses()
    assert parses() and len(builds) == 4
    assert list(file.parent.iterdir()) == [file]


def test_another_version_has_its_own_cache(builds, monkeypatch):
    assert parses()
    monkeypatch.setattr(lark, "__version__", "0.0")
    assert parses() and len(builds) == 2


def test_a_cache_that_cannot_be_written_is_no_obstacle(builds, tmp_path):
    (tmp_path / "worldsdsl").write_text("a file in the folder's place")
    assert parses() and parses() and len(builds) == 2
