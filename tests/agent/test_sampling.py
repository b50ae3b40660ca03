import numpy as np
import pytest
from scipy import ndimage

from worldsdsl import InputError, RunError, sample
from worldsdsl.core.operators import sort_of


def cells(view):
    return np.array([list(row) for row in view])


def test_a_rare_goal_gives_distinct_balanced_examples_with_near_misses(world):
    examples = sample(world("Boxes", rows=8, cols=8, boxes=4), 100)
    views = [percept["view"] for percept in examples.percepts]
    assert len(set(views)) == 100
    assert examples.labels.sum() == 50
    boards = np.array([cells(view) for view in views])
    assert [ndimage.label(board == "B")[1] == 1 for board in boards] == examples.labels.tolist()
    apart = (boards[~examples.labels, None] != boards[examples.labels]).sum((2, 3)).min(1)
    assert 10 < (apart <= 3).sum() < 40


def test_the_seed_settles_a_sample_and_a_later_one_is_unseen(world):
    boxes, seen = world("Boxes"), set()
    first, second = (sample(boxes, 20, seen=seen).percepts for _ in range(2))
    assert first == sample(boxes, 20).percepts
    assert not any(percept in first for percept in second)


def test_search_finds_what_chance_never_meets(world):
    examples = sample(world("Lock"), 16)
    assert sorted(examples.inputs["pointer"][examples.labels]) == list(range(8))


def test_a_rare_label_is_spread_without_replaying_ever_longer_runs(world):
    work = []
    sample(world("Vault"), 600, progress=lambda status: work.append(status.work))
    assert work[-1] < 600 * 1000


def test_a_small_world_gives_all_that_it_has_and_then_says_so(world):
    assert sorted(sample(world("Counter"), 6).inputs["count"]) == list(range(6))
    with pytest.raises(InputError, match="it has only 3 with the label true, and 4 are needed"):
        sample(world("Counter"), 8)


def test_a_spent_budget_is_not_called_exhaustion(world):
    with pytest.raises(InputError, match="ran out of budget"):
        sample(world("Boxes"), 100_000, timeout=0.01)


def test_a_label_that_the_sensors_hide_is_refused(world):
    with pytest.raises(InputError, match="differ in `n`"):
        sample(world("Blind"), 4)


def test_a_failure_names_its_moves(world):
    with pytest.raises(RunError) as failure:
        sample(world("Overflow"), 4)
    assert list(failure.value.moves) == ["up"] * 4


def test_sensors_reach_operators_in_forms_that_they_take(world):
    examples = sample(world("Panel"), 40)
    sorts = {name: sort_of(column) for name, column in examples.inputs.items()}
    assert sorts == {"lights": "Mask", "tiles": "Map", "position": "Mask", "lamp": "Map"}
    assert (
        (examples.inputs["lights"] & examples.inputs["position"]).any() == examples.labels
    ).all()
    with pytest.raises(InputError, match="cannot take the sensor `maybe`"):
        sample(world("Perhaps"), 2)
