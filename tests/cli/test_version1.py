"""Files that the first release wrote. They must open whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli.conftest import dsl, json_of
from worldsdsl import load_model
from worldsdsl.interop.traces.files import load_trace

FILES = Path(__file__).parents[1] / "boxes" / "version1"


@pytest.fixture(autouse=True)
def files(in_a_new_folder):
    shutil.copytree(FILES, ".", dirs_exist_ok=True)


def read(name):
    return json.loads(Path(name).read_text())


@pytest.mark.parametrize(
    "name", ["graph", "machine", "machine_with_start", "smtp_no_auth", "unfinished"]
)
def test_a_model_loads_whole_and_stands_where_it_was_saved(name):
    load_model(f"{name}.json").save("again.json")
    added = {"version": 2, "check_moves": 0, "resets": 0, "coverage": "", "limit": None}
    added |= {"glitches": 0, "error": None, "accuracy": None, "thin": None}
    old = read(f"{name}.json")
    assert read("again.json") == old | added | {"machine": {"start": None} | old["machine"]}


def test_the_models_are_still_right():
    assert json_of("verify", "graph.json", "std.worlds.little_prince")["proved"]
    assert json_of("verify", "machine.json", "door.dot")["proved"]
    assert json_of("verify", "machine_with_start.json", "door.dot")["proved"]


def test_a_trace_loads_whole_and_is_resumed():
    events = [json.loads(line) for line in Path("door.trace").read_text().splitlines()[1:]]
    readings = sum("sense" in event for event in events)
    trace = load_trace("door.trace").trace
    assert (trace.now, trace.senses) == (len(events) - readings, readings)
    resuming = "--reset", "--record", "door.trace", "--resume"
    assert json_of("learn", "door.dot", *resuming)["verdict"]["proved"]


def test_predict_and_reports_open_at_the_start():
    def outputs(*options):
        found = json_of("predict", "machine_with_start.json", "pull", *options)
        return found["from"], [step["sensors"]["output"] for step in found["steps"]]

    assert outputs() == outputs("--reset") == ("start", [None, "stuck"])
    assert outputs("--here") == ("here", ["creaks", "shuts"])
    assert json_of("predict", "machine.json")["from"] == "here"
    dsl("export", "machine_with_start.json", "saved.html")
    model = load_model("machine_with_start.json")
    model.reset()
    model.save("machine_with_start.json")
    dsl("export", "machine_with_start.json", "reset.html")
    assert Path("saved.html").read_text() == Path("reset.html").read_text()


def fields(value, path=()):
    """The path of each field, with its type."""
    if isinstance(value, dict) or (isinstance(value, list) and dict in map(type, value)):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {(path, type(value))}.union(*(fields(part, (*path, key)) for key, part in parts))
    return {(path, type(value))}


@pytest.mark.parametrize(
    "command",
    [
        "learn std.worlds.little_prince --verify",
        "verify machine_with_start.json door.dot",
        "predict graph.json forward",
        "run lamp.dsl",
    ],
)
def test_json_keeps_every_field(command):
    words = command.split()
    now = json_of(*words)
    assert now["version"] == 1
    assert fields(read(f"{words[0]}.out.json")) <= fields(now)
