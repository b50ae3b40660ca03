"""Register machines: learned, checked, saved, compared, exported and proved."""

from dataclasses import replace

import pytest

import worldsdsl
from worldsdsl.engines.automata.register_machine import Transition

from .data_boxes import Generated, PaintedRoom, Queue, Stack, Tape, TextBuffer, agrees

pytestmark = pytest.mark.filterwarnings("ignore:the box has a reset")


def learned(box, use_reset=True, **options):
    options = {"method": "registers", "check": 0, "max_moves": 300_000} | options
    return worldsdsl.learn(box, use_reset=use_reset, **options)


def library(name, **parameters):
    module = "walled_grid" if name == "WalledGrid" else name.lower()
    return worldsdsl.load(f"std.worlds.{module}").world(name, **parameters)


@pytest.mark.parametrize("use_reset", [True, False])
@pytest.mark.parametrize(
    ("make", "size"),
    [
        (Stack, (6, 5)),
        (Queue, (6, 5)),
        (lambda: Tape(4), (4, 4)),
        (lambda: TextBuffer(2), (6, 2)),
        (lambda: PaintedRoom(2, 2), (4, 4)),
    ],
)
def test_the_model_is_exact_and_minimal(make, size, use_reset):
    model = learned(box := make(), use_reset)
    assert (model.stop, model.control_states, model.registers) == ("converged", *size)
    assert agrees(model, box, 3_000)


def test_moves_that_copy_and_clear():
    model = learned(box := Generated(5), check=20_000)
    assert model.stop == "converged"
    assert agrees(model, box, 3_000)


def test_auto_turns_to_registers_only_for_a_large_box():
    assert learned(Stack(5), method="auto").method == "registers"
    assert learned(Stack(3), method="auto").states == 40


class Guarded(Stack):
    def step(self, items, name, value):
        return items if name == "pop" and items[-1:] == ("a",) else super().step(items, name, value)


class Dial(Stack):
    """Its actions look like a family, but count."""

    def step(self, items, name, value):
        return (((items or (0,))[0] + ord(value or "a")) % 5,)


class Deep(Stack):
    """A push on a full stack is remembered, and a long run of them empties it."""

    pushes = 0

    def act(self, action):
        self.pushes = 0 if action == "pop" else self.pushes + 1
        super().act(action)
        if self.pushes == 100:
            self.reset()

    def reset(self):
        self.state, self.pushes = (), 0


def test_a_box_outside_the_class_ends_with_the_reason():
    assert (model := learned(Guarded(3))).stop == "exhausted"
    assert "data steers its moves" in model.note
    assert learned(Dial()).stop == "exhausted"
    assert (model := learned(Dial(), use_reset=False)).stop == "exhausted"
    assert "seen to write" in model.note


def test_auto_learns_such_a_box_by_its_states():
    model = learned(box := Guarded(5), method="auto")
    assert (model.stop, model.method) == ("converged", "states")
    assert agrees(model, box, 3_000)


def test_the_conformance_test_finds_a_hidden_counter():
    model = learned(Deep(2), check=None, max_moves=30_000)
    assert model.stop != "converged" or model.control_states > 100


@pytest.mark.parametrize("moves", [0, 30, 300, 1_200])
def test_an_unfinished_model_is_saved_too(moves, tmp_path):
    model = learned(Queue(), max_moves=moves)
    assert model.stop == "budget"
    model.save(path := tmp_path / "queue.json")
    assert worldsdsl.load_model(path).machine.transitions == model.machine.transitions


@pytest.mark.parametrize("name", ["Stack", "Queue", "Tape"])
def test_it_is_proved_and_a_wrong_copy_is_refuted(name):
    box = library(name, **({} if name == "Tape" else {"size": 8})).start(seed=1)
    model = learned(box)
    assert "by induction" in str(verdict := worldsdsl.verify(model, box))
    assert verdict.proved
    rows = [list(row) for row in model.machine.transitions]
    target, sources = rows[-1][0]
    rows[-1][0] = Transition(target, (*sources[:-2], sources[-1], sources[-2]))
    wrong = replace(model.machine, transitions=tuple(map(tuple, rows)))
    assert worldsdsl.verify(wrong, box).refuted


def test_the_walled_grid_is_learned_with_no_reset_and_proved():
    box = library("WalledGrid", rows=2, cols=2).start(seed=0)
    assert worldsdsl.verify(learned(box, use_reset=False), box).proved
