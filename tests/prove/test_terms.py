"""The SMT back end against the scalar one, both as it folds terms and as z3 reads them."""

import itertools
import operator
import random

import pytest
from hypothesis import given, settings

from tests.backends import programs
from tests.backends.library import library_worlds
from worldsdsl import RunError, load
from worldsdsl.check.primitives import PRIMITIVES
from worldsdsl.check.values import decoder
from worldsdsl.core.budget import Allowance, Budget, TooHardError
from worldsdsl.prove.smt import shapes, solver, terms
from worldsdsl.prove.smt.terms import Substitution
from worldsdsl.prove.system import System
from worldsdsl.prove.worlds import results

ALLOWANCE = Allowance(Budget(seconds=3600))


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except RunError:
        return RunError


def by_z3(roots, setting):
    """The roots' values, with no folding: z3 sets a new variable equal to each."""
    names = [terms.variable(-(10**30), 10**30) for _ in roots]
    pairs = [*setting.items(), *zip(names, roots, strict=True)]
    found = solver.solve(terms.every(itertools.starmap(terms.equal, pairs)), ALLOWANCE)
    return [found.value(name) for name in names]


def check_reading(world, system, sensor, states):
    node = world.ir.sensors[sensor]
    value, fails = system.evaluate(node, system.state)
    for state in states:
        at = Substitution(system.at(state).after)
        expected = attempt(world.read, state, sensor)
        assert at[fails] == (expected is RunError)
        if expected is not RunError:
            held = shapes.lower(node.type, shapes.substitute(value, at))
            assert decoder(node.type)(held) == expected
    return [fails, *shapes.scalars(value)]


def check_action(world, system, action, states, rng):
    step = system.step(action, system.state)
    for state in states:
        luck = {choice: rng.randint(choice.low, choice.high) for choice in step.choices}
        at = Substitution({**system.at(state).after, **luck})
        try:
            expected = attempt(results, world, state, action)
        except TooHardError:
            continue
        if expected is RunError:
            assert at[step.fails] or step.choices
        else:
            assert not at[step.fails]
            after = system.held({var: at[value] for var, value in step.after.items()})
            assert after in [each for each, _ in expected]
    return [step.fails, *step.after.values()]


def check_world(world, ask_z3=True):
    rng, system = random.Random(0), System(world.ir, ALLOWANCE)
    states = [attempt(world.initial, rng.choice) for _ in range(3)]
    states = [state for state in states if state is not RunError]
    checks = [(check_reading, name, ()) for name in world.sensors]
    checks += [(check_action, name, (rng,)) for name in world.actions[:4]]
    roots = []
    for check, name, more in checks:
        try:
            roots += check(world, system, name, states, *more)
        except TooHardError as refusal:
            assert "floats" in str(refusal) or "too large" in str(refusal)
    if states and ask_z3:
        setting = {var: var.high for var in terms.variables(*roots)} | system.at(states[0]).after
        # Where a divisor is 0 the run fails, and the two may give any numbers.
        at = Substitution(setting)
        divisors = [t.args[1] for t in terms.parts(roots) if t.op in ("div", "mod")]
        if all(at[divisor] > 0 for divisor in divisors):
            assert by_z3(roots, setting) == [at[root] for root in roots]


@settings(max_examples=15)
@given(programs.worlds(programs.SMALL_SIZES[:4]))
def test_random_worlds(text):
    check_world(programs.load_text(text).world("Random"))


@settings(max_examples=25)
@given(programs.libraries(depth=3))
def test_random_operators(text):
    world = programs.load_text(text).world("Probe", rows=2, cols=2)
    system, rng = System(world.ir, ALLOWANCE), random.Random(text)
    draws = [
        {
            v: rng.choice(b"A.b") if v.high > 99 else rng.randint(v.low, v.high)
            for v in system.variables
        }
        for _ in range(5)
    ]
    try:
        check_reading(world, system, "result", list(map(system.held, draws)))
    except TooHardError as refusal:
        assert "floats" in str(refusal) or "too large" in str(refusal)


@pytest.mark.parametrize(("module", "name"), library_worlds())
def test_library_worlds(module, name):
    check_world(load(module).world(name), ask_z3=False)


def test_every_primitive_but_float_division_has_a_lowering():
    assert [name for name, primitive in PRIMITIVES.items() if not primitive.smt] == ["div"]


@pytest.mark.parametrize(
    ("build", "python"), [(terms.quotient, operator.floordiv), (terms.remainder, operator.mod)]
)
def test_division_rounds_as_in_python(build, python):
    pairs = list(itertools.product((-7, -6, -1, 0, 5, 7), (-3, -1, 2, 3)))
    unknowns = [(terms.variable(-7, 7), terms.variable(-3, 3)) for _ in pairs]
    setting = dict(zip(itertools.chain(*unknowns), itertools.chain(*pairs), strict=True))
    expected = list(itertools.starmap(python, pairs))
    assert by_z3(list(itertools.starmap(build, unknowns)), setting) == expected
    assert list(itertools.starmap(build, pairs)) == expected


def test_no_answer_in_time_is_not_taken_for_none():
    x, y, z = (terms.variable(1, 10**12) for _ in range(3))
    x, y, z = (terms.multiply(v, terms.multiply(v, v)) for v in (x, y, z))
    with pytest.raises(TooHardError):
        solver.solve(terms.equal(terms.add(x, y), z), Allowance(Budget(seconds=0.05)))
