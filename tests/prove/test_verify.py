import itertools
import random
from dataclasses import replace

import pytest

import worldsdsl
from tests.prove import models
from tests.prove.models import declared, library, wandered
from worldsdsl import InputError, Model, learn, load_model, verify
from worldsdsl.api import proofs
from worldsdsl.engines.automata.graph import UNKNOWN, UpdateGraph
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.prove import verification
from worldsdsl.runtime.box import Box

PAPER = {"little_prince": 4, "car_radio": 9, "grid_world": 27, "rubiks_cube": 54}
HUGE = [("register", {"bits": 40}), ("top_spin", {}), ("calculator", {"depth": 12})]
DOOR = """digraph {
    __start0 -> shut
    shut -> open [label="pull/creak"]; shut -> shut [label="push/thud"]
    open -> open [label="pull/thud"]; open -> shut [label="push/slam"]
}"""
# A clock that nothing shows, so that no search can list the states.
BUSY = "state ticks: mod 1000000000 = 0\naction tick: ticks += 1\n"


@pytest.fixture
def formulas_only(monkeypatch):
    """No search, no random moves and no probing: only the solver stands in the way of `proved`."""
    monkeypatch.setattr(verification, "_FEW_STATES", 0)
    monkeypatch.setattr(verification, "_MANY_STATES", 0)
    monkeypatch.setattr(verification._Case, "walk", lambda *_: None)
    monkeypatch.setattr(verification._Case, "_probe", lambda *_: None)
    monkeypatch.setattr(verification.Prover, "counterexample", lambda *_: None)


def box_and_graph(module, **arguments):
    box = wandered(library(module, **arguments).start(3), 100)
    return box, models.sampled_graph(box, samples=24)


def edge_changes(graph, count):
    every = itertools.product(*map(range, (graph.diversity, len(graph.actions), graph.diversity)))
    changes = [(t, a, u) for t, a, u in every if graph.edges[t][a] != u]
    return [
        models.with_edge(graph, *change)
        for change in random.Random(0).sample(changes, min(count, len(changes)))
    ]


def constant(world, reading):
    """The model that always says the same."""
    return UpdateGraph(world.actions, world.sensors, ((0,) * len(world.actions),), (0,), (reading,))


class Opaque:
    def __init__(self, box):
        self.actions, self.sensors, self.act, self.sense = (
            box.actions,
            box.sensors,
            box.act,
            box.sense,
        )


@pytest.mark.parametrize("module", PAPER)
def test_the_papers_worlds_are_proved(module):
    box, graph = box_and_graph(module)
    moves, state = list(box.moves), box.state
    assert graph.diversity == PAPER[module]
    assert verify(graph, box).proved
    assert "every reading" in str(verify(graph, box.world))
    assert (box.moves, box.state) == (moves, state)


@pytest.mark.parametrize(("module", "arguments"), HUGE)
def test_huge_worlds_are_proved_by_induction(module, arguments):
    box, graph = box_and_graph(module, **arguments)
    verdict = verify(graph, box)
    assert verdict.proved and "induction" in str(verdict)


@pytest.mark.parametrize("module", PAPER)
def test_a_changed_edge_is_refuted_by_moves_that_show_it(module):
    box, graph = box_and_graph(module)
    for wrong in edge_changes(graph, 12):
        verdict = verify(wrong, box)
        assert verdict.refuted and models.is_wrong_after(wrong, box, verdict.moves)
        assert verify(wrong, box.world).refuted


@pytest.mark.parametrize("module", ["little_prince", "car_radio", "top_spin"])
def test_the_solver_alone_proves_no_changed_edge(module, formulas_only):
    box, graph = box_and_graph(module, **({"n": 6} if module == "top_spin" else {}))
    assert verify(graph, box).proved
    assert not any(verify(wrong, box).proved for wrong in edge_changes(graph, 3))


@pytest.mark.parametrize("value", ["purple", UNKNOWN])
def test_each_current_value_is_checked(value):
    box, graph = box_and_graph("grid_world")
    for t in (0, 13, 26):
        wrong = replace(graph, state=(*graph.state[:t], value, *graph.state[t + 1 :]))
        verdict = verify(wrong, box)
        assert verdict.refuted and models.is_wrong_after(wrong, box, verdict.moves)


def test_a_missing_edge_is_refuted():
    box, graph = box_and_graph("rubiks_cube")
    assert "does not know" in str(verify(models.with_edge(graph, 53, 0, None), box))


def test_a_saved_model_needs_no_box(tmp_path):
    world = library("car_radio")
    learn(world.start(1), method="diversity").save(tmp_path / "radio.json")
    model = load_model(tmp_path / "radio.json")
    assert "every start" in str(verify(model, world))
    box = next(b for b in map(world.start, range(9)) if b.sense("music") != model.sense("music"))
    assert verify(model, box).refuted and verify(model, box, anywhere=True).proved
    model.state = ("rock",) * 9
    assert "stands in no state" in str(verify(model, world))


def test_unchecked_values_are_owned_up_to():
    box, graph = box_and_graph("grid_world")
    assert "values were not checked" in str(verify(graph, box.world))


def test_a_model_of_one_box_need_not_fit_every_start():
    world = declared("""
        state stride: 2..3 = random
        state place: mod 6 = 0
        action go: place += stride
        sensor home = place
    """)
    box = world.start(0)
    graph = models.graph_of(world, box.state, models.reachable(world, box.state))
    assert "this box's start" in str(verify(graph, box))
    verdict = verify(graph, world)
    assert verdict.refuted and verdict.start[0] != box.state[0]


def test_a_model_of_the_trap_alone_is_not_proved():
    box = wandered(library("frozen_lake", slippery=False).start(), 200)
    assert box.stopped
    for model in (
        constant(box, box.sense("position")),
        models.machine_of(box.world, *[box.state] * 2),
    ):
        verdict = verify(model, box)
        assert verdict.refuted and "right from where the box stands" in str(verdict)
    assert verify(models.machine_of(box.world, box.state, box.world.start().state), box).proved


def test_any_changed_transition_of_a_state_machine_is_refuted():
    box = wandered(library("lock").start(), 5)
    machine = models.machine_of(box.world, box.state, box.world.start().state)
    assert verify(machine, box).proved
    for node, action in itertools.product(range(machine.states), range(3)):
        right = machine.transitions[node][action]
        for arrival in right._replace(node=(right.node + 2) % 8), Arrival(right.node, (2,)), None:
            wrong = models.with_transition(machine, node, action, arrival)
            assert models.is_wrong_after(wrong, box, verify(wrong, box).moves)


def test_a_state_machine_is_proved_in_a_huge_world():
    body = (
        "state n: 0..3 = 0\naction up when n < 3: n += 1\naction drop: n = 0\nsensor top = n == 3"
    )
    small = declared(f"action tick: pass\n{body}")
    machine = models.machine_of(small, (0,), (0,))
    world = declared(BUSY + body)
    assert verify(machine, world.start()).proved and verify(machine, world).proved
    assert verify(replace(machine, state=Arrival(1, (False,))), world.start()).refuted


def test_an_unreachable_counterexample_refutes_nothing():
    world = declared("""
        state n: mod 1000000000 = 0
        state m: mod 1000000000 = 0
        action skip:
            n += 2
            m += 2
        sensor odd = int(n) % 2 == 1 or n != m
    """)
    graph = constant(world, False)
    assert verify(graph, world.start()).proved
    shifting = declared("""
        state bit: bool[mod 30] = false
        state n: mod 1000000000 = 0
        action skip: n += 2
        action mix: bit[n] = bit[n + 1] or int(n) % 2 == 1
        sensor odd = bit[0]
    """)
    assert verify(constant(shifting, False), shifting.start()).proved


def test_a_flaw_that_no_walk_meets_is_found_by_the_solver():
    code = [3, 1, 4, 1, 5, 9]
    world = declared(f"""
        const code = {code}
        state typed: (0..9)[mod 6] = 0
        action key(k: 0..9): typed = [k if i == 5 else typed[i + 1] for i in 0..5]
        sensor open = all(typed[i] == code[i] for i in 0..5)
    """)
    verdict = verify(constant(world, False), world.start(), timeout=120)
    assert verdict.moves == tuple(f"key({digit})" for digit in code)


def test_a_flaw_too_deep_to_find_is_only_tested(monkeypatch):
    monkeypatch.setattr(verification, "_MANY_STATES", 1000)
    world = declared(BUSY + "sensor alarm = ticks == 999999999")
    monkeypatch.setattr(proofs, "TIMEOUT", 0.5)
    verdict = verify(constant(world, False), world.start())
    assert verdict.tested and "every transition" in str(verdict) and "no proof" in str(verdict)


def test_a_world_that_can_fail_is_not_proved():
    world = declared("state n: 0..3 = 0\naction up: n += 1\nsensor fine = true")
    verdict = verify(constant(world, True), world)
    assert verdict.refuted and len(verdict.moves) == 4 and "4 is outside 0..3" in str(verdict)


@pytest.mark.parametrize("head", ["", BUSY])
def test_chance_matters_only_if_it_shows(head):
    body = head + "state coin: bool = false\naction toss: coin = random\nsensor face = "
    hidden, shown = declared(body + "false"), declared(body + "coin")
    assert "however chance falls" in str(verify(constant(hidden, False), hidden.start()))
    assert verify(constant(shown, False), shown.start()).refuted


def test_equal_readings_of_different_types_are_one_class(formulas_only):
    world = declared("""
        type Side = left | right
        state side: Side = left
        action turn: side = next(side)
        sensor now = side
        sensor soon = "right" if side == left else "left"
    """)
    graph = models.graph_of(world, (0,), [(0,), (1,)])
    assert graph.diversity == 2 and verify(graph, world.start()).proved


def test_dot_machines():
    door = parse_dot(DOOR)
    box = wandered(door.start(), 7)
    machine = replace(door.machine, state=box.state)
    assert verify(machine, box).proved and verify(replace(machine, start=None), door).proved
    wrong = models.with_transition(door.machine, 1, 1, Arrival(1, ("slam",)))
    assert verify(wrong, door).moves == ("pull", "push", "pull")


def test_a_black_box_is_only_ever_tested_and_the_model_moves_with_it():
    box, graph = box_and_graph("car_radio")
    model = Model(graph, "converged", "diversity", 0, 0)
    verdict = verify(model, Opaque(box))
    assert verdict.tested and verdict.tested_moves == len(box.moves) - 100
    assert verify(model, box).proved
    assert verify(edge_changes(graph, 1)[0], Opaque(box), anywhere=True).refuted


def test_a_black_box_may_stand_anywhere():
    box, graph = box_and_graph("little_prince")
    machine = models.machine_of(box.world, box.state, box.state)
    for model in graph, machine:
        elsewhere = box.fork(0)
        elsewhere.act("forward")
        assert verify(model, Opaque(elsewhere.fork(0))).refuted
        assert verify(model, Opaque(elsewhere), 0.1, anywhere=True).tested


def test_bad_arguments_are_named():
    box, graph = box_and_graph("little_prince")
    nothing = StateMachine(("hop",), box.sensors, [[None]], Arrival(0, (True, True)))
    for arguments, message in [
        ((box, graph), "must be a model"),
        ((graph, "prince"), "a world or a box"),
        ((nothing, box), "only the model has the action 'hop'"),
        ((graph, box, 0), "timeout"),
    ]:
        with pytest.raises(InputError, match=message):
            verify(*arguments)


def test_a_box_that_changes_what_its_world_does_is_a_black_box():
    class Sticky(Box):
        def act(self, action):
            super().act("turn")

    box, graph = box_and_graph("little_prince")
    sticky = Sticky(box.world, 0)
    sticky.state = box.state
    assert verify(graph, sticky).refuted


TRAY = """
world Tray(loses = false):
    state sheets: list[0..2, 14] = []
    action lay(sheet: 0..2) when len(sheets) < 14: sheets = [sheet] + sheets
    action take: sheets = [] if loses and sheets == [2] * 14 else sheets[1:]
    sensor upper = sheets[0] if len(sheets) > 0 else none
"""


def test_a_stack_that_is_written_as_a_list_is_proved_by_induction(tmp_path):
    (path := tmp_path / "tray.dsl").write_text(TRAY, encoding="utf-8")
    sound, faulty = (worldsdsl.load(path).world("Tray", loses=each) for each in (False, True))
    model = worldsdsl.learn(sound.start(), method="registers", use_reset=True, check=0)
    verdict = verify(model, sound, timeout=120)
    assert verdict.proved and "induction" in str(verdict)
    assert verify(model, faulty, timeout=120).refuted
