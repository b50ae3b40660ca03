"""A kind of model that gives only the abstract methods works wherever a model does."""

from dataclasses import dataclass, replace

import pytest

import worldsdsl
from tests.prove.models import declared
from worldsdsl import InputError, Model, compare, verify
from worldsdsl.engines.automata.protocol import Machine
from worldsdsl.interop.dot.export import to_dot
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.reports.sections import section

DIAL = """
state n: mod 7 = 0
action up:
    n += 1
action double:
    n *= 2
sensor zero = n == 0
"""


@dataclass(frozen=True)
class Dial(Machine):
    notches: int = 7
    state: tuple = (0,)
    start: tuple | None = (0,)
    actions = ("up", "double")
    sensors = ("zero",)
    complete = True

    @property
    def size(self):
        return {"notches": self.notches}

    def step(self, state, action):
        return ((state[0] + 1 if action == "up" else state[0] * 2) % self.notches,)

    def output(self, state):
        return (state[0] == 0,)


class Loaded(Dial):
    deterministic = False


def model(machine):
    return Model(machine, "converged", "dial", 0, 0)


@pytest.mark.parametrize("start", [(0,), None])
def test_it_is_proved_or_refuted(start):
    world = declared(DIAL)
    assert verify(model(Dial(start=start)), world).proved
    assert verify(model(Dial(6, start=start)), world).refuted


@pytest.mark.parametrize("start", [(0,), None])
def test_it_is_tested_from_anywhere(start):
    box = model(Dial(state=(3,)))  # a black box: it has no rules to look at
    assert verify(model(Dial(start=start)), box, anywhere=True, check=200).tested
    assert verify(model(Dial(9, start=start)), box, anywhere=True, check=200).refuted


def test_it_is_compared_with_every_kind():
    for method in "states", "diversity":
        learned = worldsdsl.learn(declared(DIAL).start(), method=method, check=300)
        while not learned.sense("zero"):
            learned.act("up")
        assert compare(Dial(), learned) is None
        assert len(compare(learned, Dial(6)).actions) == len(compare(Dial(6), Dial()).actions) == 4


def test_it_is_saved_exported_and_drawn(tmp_path):
    dial = model(Dial(state=(2,)))
    assert "notches=7" in repr(dial)
    dial.save(tmp_path / "dial.json")
    for origin in "start", "here":
        assert compare(worldsdsl.load_model(tmp_path / "dial.json"), dial, origin) is None
    assert compare(parse_dot(to_dot(dial)), dial) is None
    assert dial._repr_svg_().count("data-state=") == 7
    assert "State machine" in section(dial, {})


def test_what_needs_a_list_of_states_refuses_chance_and_great_size(tmp_path):
    for machine in Loaded(), Dial(10**6 + 3):
        uses = [
            to_dot,
            worldsdsl.draw,
            lambda it: it.save(tmp_path / "dial.json"),
            lambda it: compare(it, replace(it)),
            lambda it: verify(it, model(Dial())),
        ]
        for use in uses:
            with pytest.raises(InputError):
                use(model(machine))
    with pytest.raises(InputError, match="one result"):
        verify(model(Loaded()), declared(DIAL))
