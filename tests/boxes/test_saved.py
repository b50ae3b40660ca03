import enum
import json
import random
from collections import namedtuple
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from tests.automata.worlds import RubiksCube, is_exact
from tests.boxes.machines import graph_of, model_of, random_machine
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.graph import UNKNOWN, UpdateGraph
from worldsdsl.engines.automata.machine import LOST, Arrival, StateMachine
from worldsdsl.engines.automata.saved import load_model

Door = enum.Enum("Door", "OPEN")
Level = enum.IntEnum("Level", "LOW")
Colour = enum.StrEnum("Colour", "RED")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def showing(value):
    return model_of(UpdateGraph(("wait",), ("dial",), ((0,),), (0,), (value,)))


def test_a_model_comes_back_standing_where_it_was_saved(path):
    cube = RubiksCube()
    model = model_of(graph_of(cube))
    for action in "x", "front":
        cube.act(action)
        model.act(action)
    model.save(path)
    loaded = load_model(path)
    assert is_exact(loaded, cube)
    assert (loaded.stop, loaded.moves, loaded.senses, loaded.note) == ("converged", 12, 7, "fine")


def test_the_account_of_the_check_is_kept(path):
    model = showing(1)
    model.stop, model.check_moves, model.resets, model.coverage = "trapped", 9, 4, "every move"
    model.save(path)
    assert load_model(path) == model


@pytest.mark.parametrize(
    "machine",
    [
        random_machine(random.Random(0)),
        StateMachine(("a",), ("s",), ((None,),), Arrival(LOST, (UNKNOWN,)), Arrival(0, (1,))),
        UpdateGraph(("a",), ("s",), ((1,), (None,)), (0,), (3, UNKNOWN)),
        UpdateGraph(("a",), ("s",), ((1,), (0,)), (0,), (3, 4), start=(4, 3)),
    ],
)
def test_finished_and_unfinished_machines_come_back_equal(machine, path):
    model_of(machine).save(path)
    assert load_model(path) == model_of(machine)


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 1, 1.0, -(10**5000), 0.1, float("inf"), 1 + 2j, "", "é\0", b"\xff"),
        *((), (1, ("a", (None,))), frozenset({1, (2, "x")}), Fraction(1, 3), Decimal("1.10")),
        *(date(1987, 6, 22), datetime(1987, 6, 22, 9), time(9, 30)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_keep_their_type(value, path):
    showing(value).save(path)
    loaded = load_model(path).sense("dial")
    assert (loaded, type(loaded)) == (value, type(value))


@pytest.mark.parametrize(
    "value",
    [np.int8(3), np.True_, np.float32(0.1), Level.LOW, Colour.RED, namedtuple("P", "x y")(1, 2)],
)
def test_lookalikes_come_back_equal(value, path):
    showing(value).save(path)
    assert load_model(path).sense("dial") == value


@pytest.mark.parametrize(
    "value", [object(), Door.OPEN, (1, float("nan")), "\ud800"], ids=list("abcd")
)
def test_other_values_are_refused_and_the_earlier_file_is_kept(value, path):
    showing(1).save(path)
    with pytest.raises(InputError, match="would not come back equal"):
        showing(value).save(path)
    assert load_model(path).sense("dial") == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3, "machine": 0}, "version 3, not 2; upgrade"),
        ({"version": 0}, "version 0, not 2"),
        ({"format": "worldsdsl trace"}, "not a worldsdsl model"),
        ({"stop": "bored"}, "damaged.*stop"),
        ({"actions": ["a", "a"]}, "'a' is named twice"),
        ({"edges": [[1]]}, "no class 1"),
        ({"edges": [[-1]]}, "damaged"),
        ({"edges": [[]]}, "one entry for each action"),
        ({"state": []}, "one value"),
        ({"start": []}, "one value"),
        ({"state": [{"decimal": "sNaN"}]}, "not a sensed value"),
        ({"state": [json.loads("[" * 60 + "]" * 60)]}, "not a sensed value"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(change, message, path):
    showing(1).save(path)
    data = json.loads(path.read_text())
    (data if change.keys() <= data.keys() else data["machine"]).update(change)
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match=f"model.json: .*{message}"):
        load_model(path)
