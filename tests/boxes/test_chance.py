"""Boxes that act by chance, and models of them."""

import copy
from collections import Counter

import pytest
from aalpy.utils import load_automaton_from_file

import worldsdsl
from worldsdsl import InputError, compare, learn, verify
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.interop.worlds.export import to_world
from worldsdsl.reports.sections import section

from .chancy import LINK, distance, random_stochastic

COIN = """digraph { __start0 -> h; h [label="heads"]; t [label="tails"];
h -> h [label="toss:0.25"]; h -> t [label="toss:0.75"]; t -> h [label="toss:1"]; }"""


class Hidden:
    def __init__(self, box, *names):
        for name in "actions", "sensors", "act", "sense", *names:
            setattr(self, name, getattr(box, name))


def world_of(tmp_path, text, name):
    (tmp_path / "world.dsl").write_text(text)
    return worldsdsl.load(tmp_path / "world.dsl").world(name)


@pytest.fixture(scope="module")
def link():
    return learn(Hidden(parse_dot(LINK).start(1), "reset"), method="chance", tolerance=0.01)


def tosses(box, count):
    seen = []
    for _ in range(count):
        box.reset()
        box.act(box.actions[0])
        seen.append(box.sense("output"))
    return seen


def test_an_mdp_is_a_seeded_box_whose_reset_does_not_replay():
    first, again, other = (tosses(parse_dot(COIN).start(seed), 1000) for seed in (1, 1, 2))
    assert first == again != other
    assert 200 < Counter(first)["heads"] < 300


def test_chances_must_add_up_and_other_numbers_are_outputs():
    with pytest.raises(InputError, match=r"add up to 0\.9,"):
        parse_dot(LINK.replace("0.7", "0.6"))
    plain = parse_dot('digraph { __start0 -> s; s -> s [label="read/volts:0.5"]; }')
    assert tosses(plain.start(), 1) == ["volts:0.5"]


def test_a_random_machine_is_learned_and_its_error_is_known():
    dot = random_stochastic(6, seed=3)
    model = learn(dot.start(0), method="chance", tolerance=0.01)
    error = distance(model.machine, dot.machine)
    assert (model.stop, model.states) == ("converged", 6)
    assert model.error / 2 < error < 2 * model.error <= 0.02
    assert compare(model, dot) == pytest.approx(error) == verify(model, dot).error


@pytest.mark.parametrize(("ticks", "stop"), [(0, "converged"), (1, "exhausted")])
def test_a_timer_that_outlasts_the_sessions_is_no_convergence(tmp_path, ticks, stop):
    text = f"""
world Lease:
    state left: 0..80 = 0
    state served: bool = false
    action renew:
        left = 80
        served = false
    action ask:
        served = left > 0 and chance(0.8)
        left = max(0, left - {ticks})
    sensor reply = served
"""
    box = world_of(tmp_path, text, "Lease").start()
    model = learn(box, method="chance", use_reset=True, tolerance=0.02)
    assert (model.stop, "66 to 99 repeats of ask" in model.note) == (stop, bool(ticks))


@pytest.mark.parametrize("moves", [0, 1, 2, 50, 3000])
@pytest.mark.parametrize("use_reset", [True, False])
def test_the_budget_is_kept(moves, use_reset):
    model = learn(parse_dot(LINK).start(), 0, "chance", moves, use_reset)
    assert model.stop in ("budget", "nondeterministic") and model.moves <= moves


def test_a_model_is_stepped_by_a_seed_or_told_what_was_seen(link):
    model = copy.deepcopy(link)
    assert model.chances("dial") == pytest.approx({"ok": 0.7, "busy": 0.3}, abs=0.05)
    model.observe("dial", "ok")
    assert model.chances("dial") == {"error": 1}
    with pytest.raises(InputError, match="not 'busy'"):
        model.observe("dial", "busy")
    model.seed(5)
    first = tosses(model, 50)
    model.seed(5)
    assert tosses(model, 50) == first and set(first) == {"ok", "busy"}


def test_a_model_is_saved_drawn_and_exported(link, tmp_path):
    link.save(tmp_path / "link.json")
    assert worldsdsl.load_model(tmp_path / "link.json") == link
    worldsdsl.save_dot(link, tmp_path / "link.dot")
    assert compare(link, worldsdsl.load_dot(tmp_path / "link.dot")) == 0
    theirs = load_automaton_from_file(tmp_path / "link.dot", "smm").initial_state
    assert {out: p for _, out, p in theirs.transitions["dial"]} == link.chances("dial")
    assert verify(link, world_of(tmp_path, to_world(link), "Learned")).error < 1e-9
    assert "busy: 0." in section(link, {})


def test_a_large_model_is_exported_as_tables(tmp_path):
    dot = random_stochastic(61, inputs=2)
    assert "const chance_2_by_i0" in (text := to_world(dot))
    assert verify(dot, world_of(tmp_path, text, "Learned")).error < 1e-9


def test_a_box_with_other_chances_refutes_the_model(link):
    other = parse_dot(LINK.replace("0.7", "0.4").replace("0.3", "0.6"))
    for box in other, Hidden(other.start(), "reset"):
        assert verify(link, box, check=6000).refuted
    assert verify(link, Hidden(parse_dot(LINK).start(), "reset"), check=6000).tested


def test_a_record_is_resumed(tmp_path):
    options = {"method": "chance", "tolerance": 0.02, "record": tmp_path / "run.trace"}
    learn(parse_dot(LINK).start(1), max_moves=1000, **options)
    model = learn(parse_dot(LINK).start(2), resume=True, **options)
    assert (model.stop, model.states) == ("converged", 2)


def test_the_spin_is_a_choice_among_turns(tmp_path):
    box = worldsdsl.load("std.worlds.spinning_grid").world("SpinningGrid").start(1)
    model = learn(Hidden(box), method="chance", tolerance=0.025)
    quarters = {("left",) * turns: 0.25 for turns in range(4)}
    assert (model.stop, model.diversity, model.resets) == ("converged", 9, 0)
    assert model.machine.choices == {"spin": pytest.approx(quarters, abs=0.05)}
    model.save(tmp_path / "spin.json")
    model = worldsdsl.load_model(tmp_path / "spin.json")
    for action in ["spin", "ahead", "left", "ahead"] * 25:
        box.act(action)
        model.observe(action, box.sense("colour"))


def test_chance_that_depends_on_the_state_is_no_spin(tmp_path):
    text = """world Dial:
    state at: mod 4 = 0
    action turn: at += 1
    action fall:
        choose to in [0, 0, 2]
        at = to
    sensor shown = at
"""
    world = world_of(tmp_path, text, "Dial")
    assert learn(world.start(0), 0, "chance", use_reset=False).stop == "nondeterministic"
    model = learn(world.start(0), 0, "chance", tolerance=0.01)
    assert model.resets and verify(model, world).error < 0.03


def test_a_game_that_ends_is_not_taken_for_its_ending(tmp_path):
    text = """world Pig:
    state total: 0..3 = 1
    action roll:
        choose bust in [true, false]
        if total > 0: total = 0 if bust else min(3, total + 1)
    sensor shown = total
"""
    world = world_of(tmp_path, text, "Pig")
    model = learn(world.start(0), 0, "chance", tolerance=0.01)
    assert model.chances("roll") == pytest.approx({0: 0.5, 2: 0.5}, abs=0.1)


def test_the_error_counts_chance_that_no_reading_shows():
    """Whether a send arrived shows only later, so no machine of this kind is right."""
    dot = parse_dot("""digraph { __start0 -> e;
    e -> f [label="send/ok:0.3"]; e -> e [label="send/ok:0.7"]; e -> e [label="take/none:1.0"];
    f -> f [label="send/ok:1.0"]; f -> e [label="take/one:1.0"]; }""")
    model = learn(dot.start(0), 0, "chance", max_moves=5000)
    assert verify(model, dot).error < 1.5 * model.error


def test_a_difference_past_the_walks_is_not_the_same():
    def chain(chance):
        steps = "".join(f'{n} -> {n + 1} [label="a/x:1.0"];' for n in range(40))
        ends = f'40 -> 40 [label="a/y:{chance}"]; 40 -> 40 [label="a/z:{1 - chance}"];'
        return parse_dot(f"digraph {{ __start0 -> 0; {steps} {ends} }}")

    assert compare(chain(0.5), chain(0.5)) == 0 < compare(chain(0.5), chain(0.25))
