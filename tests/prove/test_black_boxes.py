import random
import shlex
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tests.automata.mealy import Mealy, from_dot, random_mealy
from tests.cli.conftest import dsl, json_of
from tests.prove import models, mutants
from tests.prove.test_verify import BUSY, Opaque, box_and_graph, edge_changes
from worldsdsl import InputError, Model, load_dot, verify
from worldsdsl.api import proofs
from worldsdsl.engines.automata.machine import Arrival, StateMachine

AUTH, NO_AUTH = (Path(__file__).parent / f"servers/smtp_{n}.dot" for n in ("auth", "no_auth"))


def model_of(box, start=True):
    rows = [[Arrival(node, (output,)) for node, output in row.values()] for row in box.rows]
    first = Arrival(0, (None,))
    machine = StateMachine(box.actions, box.sensors, rows, first, first if start else None)
    return Model(machine, "converged", "states", 0, 0)


def test_a_server_whose_authentication_is_off_is_refuted_on_every_seed():
    auth, no_auth = load_dot(AUTH), load_dot(NO_AUTH)
    rows = mutants.rows_of(auth), mutants.rows_of(no_auth)
    for seed in range(100):
        verdict = verify(auth.machine, from_dot(no_auth), seed=seed, anywhere=seed % 2)
        assert verdict.refuted and len(verdict.moves) <= 4
        assert mutants.shows_difference(auth.actions, *rows, verdict.moves)


def test_one_edge_changes_are_caught_by_the_transitions_alone():
    auth = load_dot(AUTH)
    rows = mutants.rows_of(auth)
    for seed, change in enumerate(random.Random(0).sample([*mutants.changes(rows)], 200)):
        other = mutants.changed(rows, *change)
        verdict = verify(auth.machine, Mealy(auth.actions, other), check=0, seed=seed)
        if mutants.shortest_difference(rows, other):
            assert mutants.shows_difference(auth.actions, rows, other, verdict.moves)
        else:
            assert verdict.tested


def test_a_right_model_is_tested_and_left_at_the_start_with_its_box():
    box = from_dot(load_dot(AUTH))
    model = model_of(box)
    model.act("QUIT")
    verdict = verify(model, box, check=20_000)
    assert verdict.tested and verdict.tested_moves == 20_000
    assert verdict.coverage.startswith("every transition") and verdict.coverage in str(verdict)
    assert (model.state, box.state) == (model.machine.start, (0, None))


def test_a_hidden_counter_is_found_and_its_run_is_shortened():
    rows = [[(min(n + 1, 39), "late" if n == 39 else "ok"), (n, "ok")] for n in range(40)]
    actions = "tick", "look"
    verdict = verify(model_of(Mealy(actions, [[(0, "ok")] * 2])), Mealy(actions, rows))
    assert verdict.moves == ("tick",) * 40


@pytest.mark.parametrize("anywhere", [False, True])
def test_a_dead_end_with_no_reset_is_inconclusive(anywhere):
    box = from_dot(load_dot(AUTH))
    verdict = verify(model_of(box), Opaque(box), check=2000, anywhere=anywhere)
    assert (verdict.status, verdict.stop, verdict.tested) == ("inconclusive", "trapped", False)
    assert "the box has no reset" in str(verdict)
    box.reset()
    verdict = verify(model_of(box, start=False), box, check=2000, anywhere=anywhere)
    assert verdict.inconclusive and "learned without a reset" in str(verdict)


@pytest.mark.parametrize("seed", range(10))
def test_with_no_reset_the_box_is_found_and_every_transition_is_tested(seed):
    box = random_mealy(12, seed)
    model = model_of(box, start=False)
    box.state = seed, "stale"
    assert verify(model, Opaque(box), check=0, anywhere=True).tested
    assert model.state.node == box.state[0]
    target, _ = box.rows[seed]["i0"]
    box.rows[seed]["i0"] = target, "new"
    assert verify(model, Opaque(box), check=0).refuted


def test_only_a_time_limit_that_is_given_cuts_the_transitions_short(monkeypatch):
    box = random_mealy(5)
    monkeypatch.setattr(proofs, "TIMEOUT", 0.001)
    monkeypatch.setattr(box, "act", lambda action: (time.sleep(0.001), Mealy.act(box, action)))
    patient, hasty = verify(model_of(box), box), verify(model_of(box), box, timeout=0.001)
    assert patient.tested and patient.tested_moves < 1000
    assert (hasty.status, hasty.stop) == ("inconclusive", "budget")


def test_a_bad_allowance_is_refused():
    box = random_mealy(2)
    with pytest.raises(InputError, match="check"):
        verify(model_of(box), box, check=-1)


def test_programs_on_the_command_line(tmp_path):
    def against(path, status, reset=True):
        dot = load_dot(path)
        command = shlex.join(mutants.command(tmp_path, dot.actions, mutants.rows_of(dot), reset))
        return json_of("verify", str(AUTH), "--command", command, "--check", "0", status=status)

    assert against(AUTH, 0)["coverage"].startswith("every transition")
    assert against(NO_AUTH, 1)["refuted"]
    assert against(AUTH, 1, reset=False)["inconclusive"]


def test_an_inconclusive_verdict_does_not_hold_in_an_experiment(tmp_path):
    world = "".join(f"    {line}\n" for line in f"{BUSY}sensor odd = ticks % 2 == 1".splitlines())
    test = "experiment e:\n    expect not verify(learn(W), W, timeout = 0.000001).refuted\n"
    (tmp_path / "w.dsl").write_text(f"world W:\n{world.replace('ticks %', 'int(ticks) %')}{test}")
    assert "inconclusive" in dsl("run", str(tmp_path / "w.dsl"), status=1).stdout


def test_an_update_graph_with_a_start_is_held_to_it():
    box = models.library("car_radio").start(3)
    graph = models.sampled_graph(box, samples=24)
    start = graph.state
    resettable = Opaque(box)
    resettable.reset = box.reset
    for subject, status in (box, "proved"), (resettable, "tested"):
        right, wrong = replace(graph, start=start), replace(graph, start=(*start[:-1], "jazz"))
        assert verify(right, subject, check=0).status == status
        assert verify(wrong, subject, check=0).refuted


@pytest.mark.parametrize("module", ["little_prince", "car_radio", "grid_world", "rubiks_cube"])
def test_a_changed_edge_of_an_update_graph_is_caught(module):
    box, graph = box_and_graph(module)
    assert verify(graph, Opaque(box.fork(0)), check=0, anywhere=True).tested
    for wrong in edge_changes(graph, 10):
        assert verify(wrong, Opaque(box.fork(0)), anywhere=True).refuted


def test_a_large_update_graph_that_falls_into_a_trap_is_inconclusive():
    world = models.declared("""
        state bit: bool[mod 8] = [i == 0 or i == 1 or i == 3 for i in 0..7]
        action turn: bit = [bit[(i + 1) % 8] for i in 0..7]
        action swap: bit = [bit[1 - i] if i < 2 else bit[i] for i in 0..7]
        action smear: bit[0] = bit[1]
        sensor first = bit[0]
    """)
    box = world.start()
    graph = models.graph_of(world, box.state, models.reachable(world, box.state))
    verdict = verify(graph, Opaque(box), check=2000)
    assert (verdict.status, verdict.stop) == ("inconclusive", "trapped")
