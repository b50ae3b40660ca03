"""What every learner must do, through the public `learn`."""

import random
from functools import partial

import pytest

import worldsdsl
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.graph import UNKNOWN
from worldsdsl.engines.automata.learn import METHODS

from .mealy import Mealy
from .worlds import CalculatorStack, Cells, Counting, LittlePrince, is_exact


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture
def make(method):
    """A small world that suits the method."""
    return partial(CalculatorStack, 2) if method == "registers" else LittlePrince


class Failing(Counting):
    def __init__(self, world, after, error):
        super().__init__(world)
        self._after, self._error = after, error

    def act(self, action):
        if self.moves == self._after:
            raise self._error
        super().act(action)


class Logging(Counting):
    def __init__(self, world):
        super().__init__(world)
        self.log = []

    def act(self, action):
        self.log.append(action)
        super().act(action)

    def reset(self):
        self.log.append("reset")


def dial(*faces):
    return Cells({"turn": [*range(1, len(faces)), 0]}, {"face": 0}, faces)


def test_the_model_is_exact_and_its_counts_are_true(method, make):
    world = make(seed=1)
    box = Counting(world)
    model = worldsdsl.learn(box, seed=1, method=method)
    assert (model.stop, model.note) == ("converged", "")
    assert (model.moves, model.senses) == (box.moves, box.senses)
    assert [*model.machine.size.values()] == ([1, 2] if method == "registers" else [4])
    assert is_exact(model, world)


def test_a_saved_model_stands_where_the_box_stands(method, make, tmp_path):
    world = make()
    worldsdsl.learn(world, method=method).save(tmp_path / "model.json")
    model = worldsdsl.load_model(tmp_path / "model.json")
    for action in random.Random(0).choices(world.actions, k=50):
        assert [model.sense(s) for s in world.sensors] == [world.sense(s) for s in world.sensors]
        model.act(action)
        world.act(action)


def test_the_seed_fixes_the_moves_and_no_reset_is_made_unasked(method, make):
    boxes = [Logging(make()) for _ in range(2)]
    shared_generator = random.getstate()
    for box in boxes:
        worldsdsl.learn(box, seed=5, method=method, max_moves=100)
    assert boxes[0].log == boxes[1].log
    assert "reset" not in boxes[0].log
    assert random.getstate() == shared_generator


@pytest.mark.parametrize("method", [each for each in METHODS if each != "registers"])
def test_one_action_and_readings_of_any_kind(method):
    world = dial(None, ("a", 1), "")
    model = worldsdsl.learn(world, method=method)
    assert model.stop == "converged"
    assert is_exact(model, world)


@pytest.mark.parametrize("moves", [0, 1, 25])
def test_a_spent_budget_gives_a_usable_model_that_says_so(method, make, moves, tmp_path):
    box = Counting(make())
    model = worldsdsl.learn(box, method=method, max_moves=moves)
    assert (model.stop, box.moves) == ("budget", moves)
    assert "moves ran out" in model.note
    model.save(tmp_path / "model.json")
    model.act(box.actions[-1])
    assert model.sense(box.sensors[-1]) in (True, False, UNKNOWN)


def test_time_is_a_budget_too(method, make):
    model = worldsdsl.learn(make(), method=method, timeout=1e-9)
    assert model.stop == "budget"
    assert "time ran out" in model.note


def test_ctrl_c_gives_the_model_so_far(method, make):
    model = worldsdsl.learn(Failing(make(), 30, KeyboardInterrupt), method=method)
    assert (model.stop, model.moves) == ("interrupted", 30)


def test_an_error_of_the_box_is_not_swallowed(method, make):
    with pytest.raises(OSError, match="unplugged"):
        worldsdsl.learn(Failing(make(), 30, OSError("unplugged")), method=method)


def test_progress_is_reported(method, make):
    statuses = []
    worldsdsl.learn(make(), method=method, progress=statuses.append)
    assert len(statuses) > 1
    assert [status.work for status in statuses] == sorted({status.work for status in statuses})


@pytest.mark.parametrize("resume", ["replay", "continue"])
def test_a_recorded_run_resumes(method, make, resume, tmp_path):
    world, options = make(), {"method": method, "record": tmp_path / "trace.jsonl"}
    worldsdsl.learn(world, max_moves=40, **options)
    earlier = options["record"].read_text()
    world = make() if resume == "replay" else world
    box = Counting(world)
    model = worldsdsl.learn(box, resume=resume, **options)
    assert model.stop == "converged"
    assert is_exact(model, world)
    assert model.moves == box.moves + 40 * (resume == "continue")
    assert options["record"].read_text().startswith(earlier)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"method": "guess"}, "method is one of"),
        ({"max_moves": -1}, "max_moves is at least 0"),
        ({"max_moves": 1.5}, "whole number"),
        ({"timeout": 0}, "timeout"),
        ({"use_reset": True}, "has no reset"),
        ({"max_states": 0}, "max_states is at least 1"),
        ({"max_states": 5, "method": "many"}, "max_states needs"),
        ({"tolerance": 1}, "tolerance"),
        ({"progress": True}, "progress is a function"),
        ({"resume": True}, "resume needs record"),
    ],
)
def test_bad_options_are_refused_before_any_move(options, complaint):
    box = Counting(LittlePrince())
    with pytest.raises(InputError, match=complaint):
        worldsdsl.learn(box, **options)
    assert box.moves == 0


@pytest.mark.parametrize(
    ("box", "complaint"),
    [
        (LittlePrince, "is a class"),
        (object(), "needs actions and sensors"),
        (Mealy([], [[]]), "has no actions"),
        (Mealy([1], [[(0, 0)]]), "named by strings"),
        (Mealy(["a", "a"], [[(0, 0), (0, 0)]]), "two actions called 'a'"),
        (dial([1], [2]), "not hashable"),
    ],
)
def test_what_is_no_black_box_is_refused(box, complaint):
    with pytest.raises(InputError, match=complaint):
        worldsdsl.learn(box)


def test_a_method_that_cannot_use_a_reset_says_so():
    with pytest.raises(InputError, match="use_reset needs method auto, states"):
        worldsdsl.learn(Logging(LittlePrince()), method="diversity", use_reset=True)
