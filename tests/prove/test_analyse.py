import functools

import pytest

from tests.prove import models
from tests.prove.models import declared, library
from worldsdsl import InputError, RunError, analyse
from worldsdsl.core.budget import Allowance, Budget, BudgetSpentError
from worldsdsl.prove import analyst
from worldsdsl.prove.analysis import FIGURES
from worldsdsl.prove.effort import within
from worldsdsl.prove.smt import terms

PATIENT = 600  # seconds; none of these needs them, but a busy machine must not change an answer


def figures(world, **limits):
    found = analyse(world, timeout=PATIENT, **limits)
    return tuple(getattr(found, name) for name in FIGURES)


@pytest.mark.parametrize(
    ("module", "arguments", "expected"),
    [
        ("little_prince", {}, (8, 4, 4, True, True)),
        ("car_radio", {}, (27, 27, 9, False, True)),
        ("register", {"bits": 5}, (32, 32, 10, True, True)),
        ("grid_world", {"rows": 2, "cols": 3}, (3**6 * 6 * 4, 3**5 * 2, 64, False, True)),
        ("frozen_lake", {}, (16, None, None, None, False)),
    ],
)
def test_small_worlds(module, arguments, expected):
    assert figures(library(module, **arguments)) == (*expected, (), True)


@pytest.mark.parametrize(
    ("module", "arguments", "expected"),
    [
        ("grid_world", {}, (27, False, None)),
        ("grid_world", {"rows": 2, "cols": 3}, (64, False, None)),
        ("grid_world", {"rows": 3, "cols": 4}, (196, False, None)),
        ("rubiks_cube", {}, (54, True, True)),
        ("register", {"bits": 40}, (80, True, None)),
        ("top_spin", {}, (20, True, True)),
    ],
)
def test_worlds_too_large_to_list(module, arguments, expected):
    assert figures(library(module, **arguments), max_states=100) == (
        None,
        None,
        *expected,
        (),
        True,
    )


@pytest.mark.parametrize("module", ["little_prince", "lock", "switched_radio", "walled_room"])
def test_list_and_formulas_agree_with_a_plain_count(module, monkeypatch):
    monkeypatch.setattr(analyst, "_SAMPLES", 8)  # so that the solver must find states too
    world = library(module)
    states = models.reachable(world, world.start().state)
    graph = models.graph_of(world, states[0], states)
    kinds = {tuple(models.answer(world, state, *test) for test in graph.tests) for state in states}
    assert figures(world)[:3] == (len(states), len(kinds), graph.diversity)
    assert figures(world, max_states=1)[2] == graph.diversity


def test_a_scrambled_start_need_not_be_listed():
    assert analyse(library("sliding_puzzle", rows=2, cols=2), timeout=PATIENT).states == 12


def test_a_rare_start_is_counted():
    world = declared("""
        state n: 0..1 = 0
        start:
            choose draw in 1..500
            n = int(draw == 7)
        action wait: pass
        sensor shown = n
    """)
    assert figures(world) == (2, 2, 1, True, False, ("wait",), True)


@pytest.mark.parametrize("max_states", [1000, 2])
def test_idle_actions(max_states):
    world = declared("""
        state n: mod 100 = 0
        action skip: n += 2
        action never when n == 7: n = 0
        action rarely when n == 98: n = 2
        action paid: reward 1
        sensor fine = true
    """)
    assert analyse(world, max_states, PATIENT).idle_actions == ("never",)


@pytest.mark.parametrize("max_states", [1000, 2])
@pytest.mark.parametrize(
    ("line", "length", "cause"),
    [
        ("invariant n != 11", 5, "does not hold"),
        ("action fall when n == 7: n += 20", 4, "27 is outside 0..20"),
        ("sensor ratio = 12 // (n - 4)", 2, "division by zero"),
        ("goal 12 // (n - 4) == 1", 2, "division by zero"),
    ],
)
def test_the_shortest_run_that_fails(line, length, cause, max_states):
    world = declared(f"""
        state n: 0..20 = 0
        action one when n < 20: n += 1
        action three when n < 18: n += 3
        {line}
    """)
    found = analyse(world, max_states, PATIENT)
    assert found.safe is False and len(found.broken_by) == length
    assert cause in str(found) and "shortest run" in str(found)
    with pytest.raises(RunError, match=cause):
        end = functools.reduce(world.step, found.broken_by, found.broken_from)
        [*(world.read(end, sensor) for sensor in world.sensors), world.goal(end)]


def test_the_shortest_run_may_need_a_rare_start():
    world = declared("state n: 0..999 = random\naction up: n += 1\nsensor fine = true")
    found = analyse(world, timeout=PATIENT)
    assert (found.broken_from, found.broken_by) == ((999,), ("up",)) and "n = 999" in str(found)


def test_a_start_that_fails():
    found = analyse(declared("state n: 0..3 = random\naction wait: pass\ninvariant n < 3"))
    assert (found.safe, found.broken_by) == (False, ()) and "as it starts" in str(found)


def test_each_missing_figure_has_its_reason():
    text = str(analyse(library("rubiks_cube"), 100, PATIENT))
    assert "diversity: 54" in text
    assert "states, distinguishable: not known (the world has more than 100 states)" in text


def test_fewer_states_are_listed_where_each_is_large(monkeypatch):
    monkeypatch.setattr("worldsdsl.prove.worlds._MOST_ENTRIES", 4200)
    found = analyse(library("register", bits=40), timeout=PATIENT)
    assert (found.unknown["states"], found.diversity) == ("the world has more than 100 states", 80)


def test_no_time_gives_no_figures_and_no_error():
    assert analyse(library("grid_world"), timeout=1e-9).diversity is None


def test_bad_arguments_are_named():
    world = library("lock")
    for arguments, message in [((world.start(),), "declared world"), ((world, 0), "max_states")]:
        with pytest.raises(InputError, match=message):
            analyse(*arguments)


def test_a_scramble_that_rarely_breaks_an_invariant_is_not_safe():
    world = declared("""
        state n: 0..40 = 0
        def climb(steps: int): n = min(n + steps, 40)
        start:
            for _ in 1..20:
                choose steps in 0..1
                climb(steps)
        action up: climb(1)
        invariant n > 0
    """)
    assert analyse(world, 1, PATIENT).safe is False


def test_a_scramble_that_cannot_be_undone_does_not_connect_the_starts():
    world = declared("""
        state side: 0..2 = 0
        state turn: mod 3 = 0
        def pick(way: int): side = way if side == 0 else side
        start:
            for _ in 1..2:
                choose way in 1..2
                pick(way)
        action go(way: 1..2): pick(way)
        action spin: turn += 1
    """)
    assert analyse(world, timeout=PATIENT).strongly_connected is False
    assert analyse(world, 1, PATIENT).strongly_connected is None


@pytest.mark.parametrize("reading", ["int(n) / 2 < 1", "count(cells(weights, int(n) / 2))"])
def test_formulas_do_not_guess_at_floats(reading):
    world = declared(f"""
        type Cell = grid(1, 2)
        const weights: float[Cell] = [0.5, 1.5]
        state n: mod 5 = 0
        action up: n += 1
        sensor shown = {reading}
    """)
    assert analyse(world, timeout=PATIENT).diversity == 5
    found = analyse(world, 1, PATIENT)
    assert found.diversity is None and "floats" in str(found)


def test_the_limit_that_was_met_is_named():
    assert analyse(library("car_radio"), timeout=PATIENT).limit is None
    assert analyse(library("register", bits=8), max_states=10, timeout=PATIENT).limit == "states"
    assert analyse(library("rubiks_cube"), timeout=1e-6).limit == "time"


def test_no_more_terms_are_made_once_time_has_run_out():
    x = terms.variable(0, 10**6)
    with pytest.raises(BudgetSpentError), within(Allowance(Budget(seconds=0))):
        [terms.equal(x, number) for number in range(5000)]


def test_progress_is_that_of_the_whole_analysis(monkeypatch):
    monkeypatch.setattr("worldsdsl.core.budget._REPORT_SECONDS", 0)
    seen = []
    allowance = Allowance(Budget(seconds=PATIENT), seen.append)
    assert analyst.analyse(library("register", bits=10), None, allowance).states == 1024
    assert 900 < max(status.size for status in seen) <= 1024
