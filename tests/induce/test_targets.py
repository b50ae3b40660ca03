"""Labels that are not truth values, ordinary tables, and lists of records."""

import json
import random

import numpy as np
import pytest
from scipy import ndimage

import worldsdsl
from tests.induce.support import written
from worldsdsl import Examples, induce, load_concept, load_examples
from worldsdsl.core.errors import InputError


def measurements(count, seed=0):
    rng = random.Random(seed)
    return [
        {"a": rng.randrange(20), "x": rng.randrange(50) / 10, "hue": rng.choice(["red", "blue"])}
        for _ in range(count)
    ]


def species(row):
    return "low" if row["a"] < 6 else "wide" if row["x"] > 2.45 else "slim"


def boards(count, seed=0, side=8):
    return list(np.random.default_rng(seed).random((count, side, side)) < 0.4)


def life(board):
    around = ndimage.convolve(board.astype(int), np.ones((3, 3), int), mode="constant") - board
    return (around == 3) | (board & (around == 2))


def drawn(board):
    return ["".join(".#"[int(cell)] for cell in row) for row in board]


def trains(count, seed=0):
    rng = random.Random(seed)

    def car():
        roof = rng.choice(["open", "flat", "peaked"])
        return {"short": rng.random() < 0.5, "roof": roof, "wheels": rng.choice([2, 3])}

    return [{"cars": [car() for _ in range(rng.randrange(5))]} for _ in range(count)]


def eastbound(train):
    return any(car["short"] and car["roof"] != "open" for car in train["cars"])


def coloured(count, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.integers(0, 4, rng.integers(2, 4 + 3 * seed, 2)) for _ in range(count)]


TASKS = {
    "classes": (lambda seed: measurements(300, seed), species),
    "numbers": (lambda seed: measurements(40, seed), lambda row: 3 * row["a"] + 1),
    "counts": (lambda seed: boards(60, seed, 5), lambda board: ndimage.label(board)[1]),
    "masks": (lambda seed: boards(10, seed), lambda board: life(board).tolist()),
    "turned": (lambda seed: coloured(4, seed), lambda grid: np.rot90(grid).tolist()),
    "tiled": (lambda seed: coloured(4, seed), lambda grid: np.tile(grid, (2, 3)).tolist()),
    "trains": (lambda seed: trains(150, seed), eastbound),
    "wheels": (lambda seed: trains(60, seed), lambda t: sum(car["wheels"] for car in t["cars"])),
}


@pytest.mark.parametrize("name", TASKS)
def test_a_concept_is_right_on_unseen_examples_and_survives_saving(name, tmp_path):
    draw, rule = TASKS[name]
    seen, unseen = draw(0), draw(1)
    concept = induce(seen, list(map(rule, seen)))
    assert concept.stop == "solved"
    concept.save(tmp_path / "concept.json")
    again = load_concept(tmp_path / "concept.json")
    assert again == concept
    assert again.predict(unseen) == list(map(rule, unseen))
    assert np.array_equal(
        np.array(concept.explain(unseen[0])[concept.term]).astype(str),
        np.array(rule(unseen[0])).astype(str),
    )
    worldsdsl.draw(concept, on=unseen[0]).save(tmp_path / "concept.svg")
    Examples.of(seen, map(rule, seen)).save_svg(tmp_path / "examples.svg")


def world_of(folder, text):
    (folder / "pasted.dsl").write_text(text, encoding="utf-8")
    return worldsdsl.load(folder / "pasted.dsl").world("W").start()


def test_life_is_learned_from_ten_pairs_and_pasted_as_an_action(tmp_path):
    concept = induce(list(map(drawn, boards(10))), [drawn(life(board)) for board in boards(10)])
    (board,) = boards(1, 1, 9)
    assert (concept.stop, concept.predict([drawn(board)])) == ("solved", [drawn(life(board))])
    picture = "\n        ".join(drawn(board))
    box = world_of(
        tmp_path,
        f'''from std.transforms import Transforms
world W:
    type Thing = dead "." | alive "#"
    state board: Thing[grid(9, 9)] = """
        {picture}
        """
    action tick: board = {concept}
    sensor view = board
''',
    )
    for _ in range(5):
        box.act("tick")
        board = life(board)
        assert list(box.sense("view")) == drawn(board)


def test_classes_and_records_are_pasted_as_sensors(tmp_path):
    rows, cars = measurements(200), trains(150)
    classes = induce(rows, list(map(species, rows)))
    east = induce(cars, list(map(eastbound, cars)))
    box = world_of(
        tmp_path,
        f"""from std.objects import Objects
world W:
    type Roof = open | flat | peaked
    type Car = record(short: bool, roof: Roof, wheels: 2..3)
    state a: 0..19 = 5
    state cars: list[Car, 2] = [Car(true, open, 2), Car(false, flat, 3)]
    const x = 3.0
    action change:
        a = 6
        cars = [Car(true, flat, 2)]
    sensor wide = ({classes}) == "wide"
    sensor eastbound = {east}
""",
    )
    assert (box.sense("wide"), box.sense("eastbound")) == (False, False)
    box.act("change")
    assert (box.sense("wide"), box.sense("eastbound")) == (True, True)


def test_a_library_may_take_the_records_that_it_declares(tmp_path):
    library = written(
        tmp_path,
        """type Roof = peaked | flat | open
type Car = record(roof: Roof, short: bool)
operators Mine:
    op Short(cs: list[Car]) -> list[Car] = [c for c in cs if c.short]
    op Unlike{r: Roof}(cs: list[Car]) -> list[Car] = [c for c in cs if c.roof != r]
    op Some(cs: list[Car]) -> bool = len(cs) > 0
""",
    )
    concept = induce(trains(80), list(map(eastbound, trains(80))), library)
    assert (concept.size, concept.smallest) == (3, True)
    assert concept.predict(trains(50, 1)) == list(map(eastbound, trains(50, 1)))
    assert concept.predict([{"cars": []}]) == [False]
    with pytest.raises(InputError, match="roof is 'arc' in some record"):
        concept.predict([{"cars": [{"short": True, "roof": "arc"}]}])


def test_a_threshold_is_fitted_to_the_labels():
    concept = induce([{"n": n} for n in range(100, 400, 7)], [n > 150 for n in range(100, 400, 7)])
    assert (str(concept), concept.smallest, concept.stop) == ("Over{152}(n)", True, "solved")


def test_a_band_needs_cuts_that_suit_only_some_examples():
    rows = measurements(300)
    concept = induce(rows, [1.05 < row["x"] < 3.05 and row["hue"] == "red" for row in rows])
    assert concept.size == 5
    asked = [{"a": 0, "x": x, "hue": "red"} for x in (1, 1.1, 3, 3.1, None)]
    assert concept.predict(asked)[:4] == [False, True, True, False]


def test_tests_are_counted():
    rng = random.Random(0)
    rows = [{name: rng.randrange(1, 4) for name in "abcdef"} for _ in range(500)]
    labels = [list(row.values()).count(1) == 2 for row in rows]
    assert induce(rows[:200], labels[:200], timeout=4).predict(rows[200:]) == labels[200:]


def test_wrong_labels_are_listed_within_the_tolerance():
    rows = measurements(200)
    labels = list(map(species, rows))
    for row in (3, 77):
        labels[row] = "wide" if labels[row] == "low" else "low"
    assert induce(rows, labels, tolerance=0.02, timeout=2).disagreements == (3, 77)
    pairs = [drawn(life(board)) for board in boards(12)]
    pairs[4] = drawn(boards(1, 9)[0])
    concept = induce(list(map(drawn, boards(12))), pairs, tolerance=0.1, timeout=0.5)
    assert concept.disagreements == (4,)


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_are_never_solved(seed):
    rng = random.Random(seed)
    rows, grids = measurements(15, seed), boards(3, seed, 3)
    assert induce(rows, rng.choices("abc", k=15), timeout=0.2).stop != "solved"
    assert induce(rows, rng.choices(range(9), k=15), timeout=0.2).stop != "solved"
    assert induce(grids, boards(3, seed + 9, 3), timeout=0.2).stop != "solved"


def test_a_table_may_have_floats_names_and_gaps(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("x;doors;hue;kind\n1,5;2;red;Oak\n;5more;?;elm\n2e1;5more;red;oak\nNA;3;;Oak\n")
    examples = load_examples(path, sensors=True)
    assert examples.percepts[:2] == [
        {"x": 1.5, "doors": "2", "hue": "red"},
        {"x": None, "doors": "5more", "hue": None},
    ]
    assert examples.labels.tolist() == ["Oak", "elm", "Oak", "Oak"]


def test_a_second_search_is_scored_on_examples_held_back():
    rng, rows = random.Random(0), measurements(150)
    assert induce(rows, list(map(species, rows)), hold_back=True).held_back > 0.9
    rows = [{"x": rng.random()} for _ in rows]
    assert induce(rows, rng.choices("ab", k=150), hold_back=True, timeout=0.3).held_back < 0.75


def test_a_task_is_read_from_its_pairs(tmp_path):
    pairs = [{"input": grid.tolist(), "output": grid.T.tolist()} for grid in coloured(4)]
    (tmp_path / "task.json").write_text(json.dumps({"train": pairs[:3], "test": pairs[3:]}))
    concept = induce(load_examples(tmp_path / "task.json"))
    assert concept.predict(worldsdsl.load_unlabelled(tmp_path / "task.json")) == [
        pairs[3]["output"]
    ]
