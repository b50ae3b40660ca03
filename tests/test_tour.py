import re
import subprocess
import sys
from pathlib import Path

import pytest

import worldsdsl
from tests.automata.worlds import CarRadio, GridWorld, LittlePrince, RubiksCube, is_exact

TOUR = Path(__file__).parents[1] / "worlds.dsl"


def test_the_tour_learns_both_papers_worlds(tmp_path):
    command = [sys.executable, "-m", "worldsdsl", "run", TOUR]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall(r"diversity (\d+), from", done.stdout)[:4] == ["4", "9", "27", "54"]
    assert "canonical tests: volcano, rose, forward volcano, forward rose" in done.stdout
    assert done.stdout.count("proved: the model foresees every reading") == 4
    assert done.stdout.count("right on 1,000 examples") == 4
    assert "SplitToGroups4" in done.stdout and "mistakes about moves" in done.stdout


@pytest.mark.parametrize(
    ("make", "diversity"), [(LittlePrince, 4), (CarRadio, 9), (GridWorld, 27), (RubiksCube, 54)]
)
def test_the_same_worlds_are_learned_as_plain_classes(make, diversity):
    box = make(seed=7)
    model = worldsdsl.learn(box)
    assert (model.stop, model.diversity) == ("converged", diversity)
    assert is_exact(model, box)
