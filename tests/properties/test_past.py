"""The past-time forms, against their definitions over whole runs."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.backends.programs import load_text
from worldsdsl import DslError, analyse, learn, plan, sample
from worldsdsl.core.budget import Allowance, Budget
from worldsdsl.prove.system import System

LAMPS = """
world Lamps:
    state lit: bool[0..1] = false
    state n: mod 3 = 0
    action flip(i: 0..1): lit[i] = not lit[i]
    action tick when not lit[0]:
        n += 1
        if n == 2 and lit[1] and {stops}: stop
    sensor light(i: 0..1) = lit[i]
    sensor phase = n
    def ever(test: bool) = once(test)
    {more}
"""
ACTIONS = ["flip(0)", "flip(1)", "tick"]

# Each formula is its text, and its meaning at the end of a run of (action, lit, n).
ATOMS = [
    ("light(0)", lambda run: run[-1][1][0]),
    ("light(1)", lambda run: run[-1][1][1]),
    ("phase == 1", lambda run: run[-1][2] == 1),
    ('did("tick")', lambda run: run[-1][0] == "tick"),
    ('did("flip(1)")', lambda run: run[-1][0] == "flip(1)"),
    ('did("flip")', lambda run: run[-1][0] in ACTIONS[:2]),
    ("all(once(phase == k) for k in 0..2)", lambda run: len({n for *_, n in run}) == 3),
    (
        "any(before(phase == k) for k in 0..2 if k != int(phase))",
        lambda run: len(run) > 1 and run[-2][2] != run[-1][2],
    ),
    ("before(phase) != phase", lambda run: ago(run, 1)[2] != run[-1][2]),
    ("before(before(int(phase) * 7)) == 7", lambda run: ago(run, 2)[2] == 1),
    (
        "before(count([light(0), light(1)])) > int(phase)",
        lambda run: sum(ago(run, 1)[1]) > run[-1][2],
    ),
    ('before(1 if did("tick") else 0) == 1', lambda run: ago(run, 1)[0] == "tick"),
]


def ago(run, moves):
    return run[max(0, len(run) - 1 - moves)]


def pasts(run):
    return [run[:end] for end in range(1, len(run) + 1)]


def since(test, event, run):
    times = [end for end, past in enumerate(pasts(run), 1) if event(past)]
    return bool(times) and all(map(test, pasts(run)[times[-1] :]))


def joined(shape, one, other):
    (a, f), (b, g) = one, other
    return {
        "not": (f"not ({a})", lambda run: not f(run)),
        "and": (f"({a}) and ({b})", lambda run: f(run) and g(run)),
        "or": (f"({a}) or ({b})", lambda run: f(run) or g(run)),
        "once": (f"once({a})", lambda run: any(map(f, pasts(run)))),
        "let": (f"(let x = ({a}) in once(x))", lambda run: any(map(f, pasts(run)))),
        "before": (f"before({a})", lambda run: len(run) > 1 and f(run[:-1])),
        "since": (f"since({a}, {b})", lambda run: since(f, g, run)),
    }[shape]


SHAPES = st.sampled_from(["before", "since", "once", "not", "and", "or", "let"])
FORMULAS = st.recursive(
    st.sampled_from(ATOMS), lambda inner: st.builds(joined, SHAPES, inner, inner), max_leaves=6
)


def run_of(actions, stops=False):
    run = [(None, (False, False), 0)]
    for action in actions:
        _, lit, n = run[-1]
        if stops and len(run) > 1 and run[-2][2] != n == 2 and lit[1]:
            break
        if action == "tick":
            n = (n + (not lit[0])) % 3
        else:
            lit = tuple(each != (action == f"flip({i})") for i, each in enumerate(lit))
        run.append((action, lit, n))
    return run


def lamps(more="", stops=False):
    return load_text(LAMPS.format(more=more, stops=str(stops).lower())).world("Lamps")


def shortest(meaning, longest=5):
    runs = (run for n in range(longest + 1) for run in itertools.product(ACTIONS, repeat=n))
    return next((len(run) for run in runs if meaning(run_of(run))), None)


@settings(max_examples=80)
@given(FORMULAS, st.booleans(), st.integers(0, 99))
def test_all_three_back_ends_agree_with_the_definitions(formula, stops, seed):
    text, meaning = formula
    world, rng = lamps(f"goal {text}", stops), random.Random(seed)
    runs = [rng.choices(ACTIONS, [1, 1, 2], k=10) for _ in range(4)]
    wanted = [[meaning(run_of(run[:n], stops)) for n in range(11)] for run in runs]

    start = world.start().state
    scalar = [itertools.accumulate(run, world.step, initial=start) for run in runs]
    assert [list(map(world.goal, states)) for states in scalar] == wanted

    batched, luck = world.batched, np.random.default_rng(0)
    lanes = batched.start(len(runs), luck)
    got = [batched.goal(lanes)]
    for moves in zip(*runs, strict=True):
        lanes, _ = batched.step(lanes, np.array(list(map(ACTIONS.index, moves))), luck)
        got.append(batched.goal(lanes))
    assert np.transpose(got).tolist() == wanted

    system = System(world.ir, Allowance(Budget()))
    for run, answers in zip(runs, wanted, strict=True):
        settings = itertools.accumulate(
            run,
            lambda at, move: system.step(move, system.given(at)).after,
            initial=system.start.after,
        )
        assert [system.evaluate(world.ir.goal, system.given(at))[0] for at in settings] == answers


@pytest.fixture(scope="module")
def learned():
    world = lamps()
    return world, learn(world.start(), use_reset=True, check=300)


@settings(max_examples=40)
@given(formula=FORMULAS)
def test_plans_and_broken_invariants_are_shortest(learned, formula):
    (world, model), (text, meaning) = learned, formula
    fewest = shortest(meaning)
    model.reset()
    found = [plan(world, text), plan(model, text), plan(model, text, box=world.start())]
    broken = analyse(lamps(f"invariant not ({text})")).broken_by
    for run in [*(each.actions for each in found), broken]:
        assert run is None or meaning(run_of(run))
        assert (len(run) if run is not None and len(run) <= 5 else None) == fewest
    assert found[0].reaches_goal == found[2].reaches_goal == (found[0].stop == "found")


def test_a_rewritten_table_is_remembered_as_it_was():
    text = """
world Sand:
    type Thing = air "." | sand "s"
    state board: Thing[grid(3, 1)] = [sand, air, air]
    action wait: rewrite all board along south: sand air -> air sand
    sensor view = board
    goal before(board) != board
"""
    world, luck = load_text(text).world("Sand"), np.random.default_rng(0)
    lanes, state, got = world.batched.start(1, luck), world.start().state, []
    for _ in range(4):
        got.append((world.goal(state), *world.batched.goal(lanes)))
        state, (lanes, _) = (
            world.step(state, "wait"),
            world.batched.step(lanes, np.array([0]), luck),
        )
    assert got == [(moved, moved) for moved in (False, True, True, False)]


def test_a_function_passes_its_test_and_not_the_present_value():
    world = lamps("goal ever(light(0)) and not light(0)")
    assert plan(world).actions == ("flip(0)", "flip(0)")
    box = world.start()
    found = plan(learn(box, use_reset=True, check=300), "ever(phase == 2) and phase == 0", box=box)
    assert (found.actions, found.reaches_goal) == (("tick",) * 3, True)


def test_a_model_can_plan_for_its_worlds_own_goal():
    box = lamps("goal n == 0 and once(n == 2)").start()
    found = plan(learn(box, use_reset=True, check=300), box=box)
    assert (found.actions, found.reaches_goal) == (("tick",) * 3, True)


def test_an_invariant_is_proved_on_a_world_too_large_to_list():
    text = """
world Vault:
    state noise: bool[0..39] = false
    state open: bool = false
    action poke(i: 0..39): noise[i] = not noise[i]
    action unlock: open = true
    action lock: open = false
    sensor shown = open
    invariant not open or since(not did("{}"), did("unlock"))
"""
    assert analyse(load_text(text.format("lock")).world("Vault"), max_states=50).safe
    broken = analyse(load_text(text.format("poke(7)")).world("Vault"), max_states=50)
    assert broken.broken_by == ("unlock", "poke(7)")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sensor old = before(lit[0])", "`before` can be used only in a `goal`"),
        ("action undo when ever(lit[0]): pass", "`once` can be used only in a `goal`"),
        ('goal did("tock")', "did you mean `tick`"),
        ("goal once(n)", "expected bool"),
        ("goal since(lit[0])", "needs an argument for `event`"),
        ("goal all(once(x) for x in lit)", "cannot look back on `x`"),
        ("goal all(once(int(n) == k) for k in 0..2000)", "at most 1,000 things"),
    ],
)
def test_mistakes(line, message):
    with pytest.raises(DslError, match=message):
        lamps(line)


@pytest.mark.parametrize("stops", [False, True])
def test_what_is_remembered_changes_no_figure(stops):
    remembering = 'invariant n == 0 or once(did("tick"))\n    goal before(once(lit[0]))'
    assert analyse(lamps(remembering, stops)) == analyse(lamps("", stops))


def test_a_label_has_no_past():
    with pytest.raises(DslError, match="only in a `goal`"):
        sample(lamps(), 2, "once(light(0))")


def test_the_four_words_are_not_reserved():
    text = """
def once(n: int) = n + 1
world Old:
    state before: 0..3 = 0
    state did: bool = false
    action since when before < 3: before = once(before)
    sensor seen = before
    goal before == 2 and not did
"""
    assert plan(load_text(text).world("Old")).actions == ("since", "since")
