import random

import pytest

from tests.automata import worlds
from tests.automata.worlds import CarRadio, GridWorld, LittlePrince, RubiksCube, is_exact
from worldsdsl.core.budget import Budget, BudgetSpentError
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.paper.many import ManyLearner
from worldsdsl.engines.automata.paper.permutation import PermutationLearner
from worldsdsl.engines.automata.paper.sensations import Sensations
from worldsdsl.engines.automata.paper.simple import SimpleLearner
from worldsdsl.engines.automata.probe import Probe

ALL = [SimpleLearner, PermutationLearner, ManyLearner]


def run(kind, world, moves=400_000, **options):
    learner = kind(Probe(worlds.Counting(world), Budget(moves=moves)), random.Random(0), **options)
    try:
        while not learner.converged:
            learner.step()
    except BudgetSpentError:
        pass
    return learner


@pytest.mark.parametrize(
    ("kind", "make", "diversity"),
    [
        *((kind, LittlePrince, 4) for kind in ALL),
        (SimpleLearner, CarRadio, 9),
        (ManyLearner, CarRadio, 9),
        (ManyLearner, GridWorld, 27),
        (PermutationLearner, RubiksCube, 54),
        (ManyLearner, RubiksCube, 54),
    ],
)
def test_table_1(kind, make, diversity):
    world = make()
    learner = run(kind, world)
    assert learner.converged and learner.experiments > diversity
    assert learner.machine().diversity == diversity
    assert is_exact(learner.machine(), world)


@pytest.mark.parametrize("kind", ALL)
def test_the_canonical_tests_of_section_2_2(kind):
    tests = run(kind, LittlePrince()).machine().tests
    assert [*map(str, tests)] == ["volcano", "rose", "forward volcano", "forward rose"]


@pytest.mark.parametrize(
    "world", [CarRadio(), GridWorld(), worlds.CalculatorStack(), worlds.overwriting_world(12)]
)
def test_version_p_says_when_its_assumption_fails(world):
    with pytest.raises(InputError, match="not a permutation environment"):
        run(PermutationLearner, world)


def test_a_lower_tolerance_costs_more_experiments():
    loose, tight = (run(PermutationLearner, LittlePrince(), tolerance=e) for e in (0.1, 1e-9))
    assert tight.experiments > 2 * loose.experiments
    with pytest.raises(InputError, match="between 0 and 1"):
        run(PermutationLearner, LittlePrince(), tolerance=0)


@pytest.mark.parametrize("wrong_at", range(1, 15))
def test_the_final_check_catches_any_one_wrong_conclusion(wrong_at):
    class Careless(SimpleLearner):
        _bound, examined = 8, 0

        def _find_equivalent(self, leaf):
            self.examined += 1
            found = super()._find_equivalent(leaf)
            if self.examined != wrong_at or not self.size:
                return found
            return 0 if found is None else (found + 1) % self.size

    world = LittlePrince()
    learner = run(Careless, world)
    assert learner.converged and is_exact(learner.machine(), world)


@pytest.mark.parametrize("kind", [SimpleLearner, ManyLearner])
def test_a_noisy_box_never_converges(kind):
    world, rng = LittlePrince(), random.Random(0)
    world.sense = lambda sensor: world.read(world.state, sensor) ^ (rng.random() < 0.005)
    assert not run(kind, world, moves=20_000).converged


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("moves", [0, 30, 3_000])
def test_a_spent_budget_leaves_an_unfinished_graph(kind, moves):
    learner = run(kind, RubiksCube(), moves)
    assert not learner.converged and not learner.machine().complete


def test_tests_on_sensations_count_each_value_apart():
    lights = Sensations(CarRadio(), {"music": ["rock", "classical", "news"]})
    graph = run(ManyLearner, lights).machine()
    # "left, then rock" and "classical" are one class: three sensations of three dials.
    assert (graph.diversity, graph.sensors[0]) == (9, "music=rock")
