"""Register machines: learned, checked, saved, compared, exported and proved."""

import random
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest

import worldsdsl
from worldsdsl.engines.automata.convert import plainest
from worldsdsl.engines.automata.register_machine import Transition

from . import data_boxes as boxes
from .data_boxes import Generated, Guarded, PaintedRoom, Queue, Stack, Tape, TextBuffer, agrees
from .worlds import GridWorld, is_exact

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
        (boxes.RingBuffer, (5, 4)),
        (boxes.Clipboard, (1, 5)),
        (boxes.Deque, (6, 5)),
    ],
)
def test_the_model_is_exact_and_minimal(make, size, use_reset):
    model = learned(box := make(), use_reset)
    assert (model.stop, model.control_states, model.registers) == ("converged", *size)
    assert agrees(model, box, 3_000)


@pytest.mark.parametrize("seed", [7, 8, 140, 141])
def test_moves_that_copy_and_clear(seed):
    model = learned(box := Generated(seed), use_reset=False, check=5_000)
    assert model.stop == "converged"
    assert agrees(model, box, 3_000)


def test_control_that_a_write_hides():
    model = learned(box := boxes.UndoHistory(3))
    assert (model.stop, model.control_states, model.registers) == ("converged", 6, 3)
    assert agrees(model, box, 3_000)


def test_a_write_that_takes_longer_to_show_than_control_is_deep():
    model = learned(box := boxes.ShiftRegister(), seed=1, max_moves=25_000)
    assert (model.stop, model.control_states, model.registers) == ("converged", 2, 8)
    assert agrees(model, box, 3_000)


def test_control_that_only_a_reset_leads_back_to():
    model = learned(box := boxes.Form(2))
    assert model.stop == "converged"
    assert agrees(model, box, 3_000)


def test_the_plainest_form_says_the_same():
    small = plainest(learned(box := Stack(3)).machine)
    assert small.states == 40
    assert agrees(SimpleNamespace(machine=small, state=small.state), box, 3_000)
    torus = plainest(learned(world := GridWorld(3, 3), use_reset=False).machine)
    assert torus.diversity == 11
    assert is_exact(torus, world)


def test_wrong_readings_are_outvoted():
    class Flickering(Stack):
        chance = random.Random(0).random

        def sense(self, sensor):
            return "b" if self.chance() < 0.002 else super().sense(sensor)

    model = learned(Flickering())
    assert (model.stop, model.control_states, model.registers) == ("converged", 6, 5)
    assert model.glitches
    assert agrees(model, Stack(), 3_000)


def test_auto_turns_to_registers_only_for_a_large_box():
    assert learned(Stack(5), method="auto").method == "registers"
    assert learned(Stack(3), method="auto").states == 40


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


@pytest.mark.parametrize(
    ("make", "use_reset"),
    [
        (Guarded, True),
        (boxes.NoRepeats, True),
        *product([boxes.Jackpot, boxes.Calculator], [True, False]),
    ],
)
def test_a_box_outside_the_class_ends_with_the_reason(make, use_reset):
    assert (model := learned(make(), use_reset)).stop == "exhausted"
    assert "data steers its moves" in model.note


def test_a_name_is_not_trusted():
    assert learned(Dial()).stop == "exhausted"
    assert (model := learned(Dial(), use_reset=False)).stop == "exhausted"
    assert "seen to write" in model.note


def test_auto_learns_such_a_box_by_its_states():
    model = learned(box := Guarded(5), method="auto", check=100_000)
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
