import math
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import worldsdsl
from tests.cli.conftest import COUNTER, ONE, saved
from tests.reports.conftest import SVG, random_machine, texts_of
from worldsdsl.reports import machines, models
from worldsdsl.reports.sections import section


def library_world(module, **arguments):
    program = worldsdsl.load(f"std.worlds.{module}")
    return program.world(program.worlds[0], **arguments)


@pytest.fixture(scope="module")
def prince():
    return worldsdsl.learn(library_world("little_prince").start(), method="diversity")


def test_a_model_draws_itself_in_a_notebook_and_saves_the_same(prince):
    prince.save_svg("m.svg")
    assert Path("m.svg").read_text(encoding="utf-8").strip() == prince._repr_svg_()
    texts = texts_of(prince._repr_svg_())
    assert {"volcano", "rose", "forward volcano", "forward rose", "turn"} <= set(texts)
    assert texts.count("= true") == 1


def test_each_arrow_runs_from_the_class_that_gives_a_value_to_the_one_that_takes_it(prince):
    root = ElementTree.fromstring(prince._repr_svg_())
    centres = {}
    for group in root.iter(f"{SVG}g"):
        if (node := group.find("*[@data-test]")) is not None:
            x, y = numbers_in(group.get("transform"))
            width, height = (float(node[0].get(side)) for side in ("width", "height"))
            centres[int(node.get("data-test"))] = x + width / 2, y + height / 2
    drawn = set()
    for edge in root.iterfind(".//*[@data-actions]"):
        curve = numbers_in(edge[0][0].get("d"))
        ends = [
            min(centres, key=lambda test, end=end: math.dist(centres[test], end))
            for end in (curve[:2], curve[-2:])
        ]
        drawn |= {(*ends, int(action)) for action in edge.get("data-actions").split()}
    assert drawn == {
        (source, target, action)
        for target, row in enumerate(prince.machine.edges)
        for action, source in enumerate(row)
        if source != target
    }


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def test_the_forest_has_every_canonical_and_square_test(prince):
    texts = texts_of(models.forest(prince.machine).svg)
    assert len(texts) == 2 + 4 * 3 and "forward forward volcano ≡ rose" in texts


def test_a_large_machine_is_cut_and_says_so_the_same_way_each_time():
    machine = worldsdsl.load_dot(random_machine(300))
    svg = worldsdsl.draw(machine).svg
    assert svg.count("data-state=") == machines.MOST_STATES
    assert any(text.startswith("the first 200 of 300 states") for text in texts_of(svg))
    assert worldsdsl.draw(machine).svg == svg


@pytest.mark.parametrize("method", ["diversity", "states"])
def test_a_model_that_has_hardly_begun_can_be_drawn(method):
    model = worldsdsl.learn(library_world("car_radio").start(), method=method, max_moves=1)
    assert texts_of(model._repr_svg_())


def test_a_concept_shows_the_value_of_each_part():
    grids = [["x.", ".."], ["..", ".x"], ["xx", ".."], ["..", ".."]]
    operators = worldsdsl.load(saved("own.dsl", ONE)).operators("Own")
    concept = worldsdsl.induce(grids, [True, True, False, False], operators)
    assert {"P", "Xs", "One"} <= set(texts_of(concept._repr_svg_()))
    assert "true" in texts_of(worldsdsl.draw(concept, on=grids[0]).svg)
    assert "false" in texts_of(worldsdsl.draw(concept, on=grids[2]).svg)


def test_boards_and_worlds_draw_themselves():
    assert texts_of(worldsdsl.draw(["AB", ".C"])._repr_svg_()) == ["A", "B", "·", "C"]
    box = library_world("sokoban").start()
    assert {"$", "@", "·", "me", "boxes", "targets", "not floor"} <= set(texts_of(box._repr_svg_()))
    assert {"agent", "box", "tree"} <= set(texts_of(library_world("boxes")._repr_svg_()))
    cube = texts_of(library_world("rubiks_cube")._repr_svg_())
    assert {"up", "down", "front", "back", "left", "right", "w", "white"} <= set(cube)
    puzzle = library_world("sliding_puzzle", rows=4, cols=4)
    assert set(map(str, range(1, 16))) <= set(texts_of(puzzle._repr_svg_()))


def test_a_long_plan_shows_its_two_ends():
    world = worldsdsl.load(saved("c.dsl", COUNTER)).world("Counter", top=200)
    texts = texts_of(worldsdsl.plan(world)._repr_svg_())
    assert texts[:3] == ["start", "n = 0", "full = false"] and "81 more" in texts
    assert texts[-3:] == ["200. up", "n = 200", "full = true"]


def test_an_exam_whose_first_failures_have_no_plan_still_shows_a_film():
    found = worldsdsl.plan(library_world("sokoban"))
    none = replace(found, stop="impossible", actions=None, reaches_goal=False)
    plans = [none, none, none, replace(found, reaches_goal=False), found]
    titles = re.findall(r'data-title="(.*?)"', section(SimpleNamespace(plans=plans), {}))
    assert titles == [
        "Layout 1: no plan",
        "Layout 2: no plan",
        "Layout 4: missed",
        "Layout 5: reached",
    ]


def test_an_agents_chart_and_table_use_the_same_names():
    agent = worldsdsl.train(library_world("boxes"), episodes=2)
    headings = re.findall(r"<button>(.*?)</button>", section(agent, {}))
    lines = set(re.findall(r'data-line="([^"]+)"', agent._repr_svg_()))
    assert len(lines) >= 2 and lines <= set(headings)


def test_an_operator_is_shown_with_its_comment_and_what_its_braces_hold():
    text = """operators Own:
    # Where the <x> are.
    op Xs(p: Map) -> Mask = cells(p, "x")
    op Count(m: Mask) -> int = count(m)

    # No more than in the
    # emptiest example.
    terminal Fewest(n: int) -> bool:
        fit least = min(n)
        return n <= least
    op Unused(a: bool) -> bool = not a
"""
    operators = worldsdsl.load(saved("own.dsl", text)).operators("Own")
    examples = worldsdsl.Examples.of([["x."], [".x"], ["xx"]], [True, True, False])
    concept = worldsdsl.induce(examples, operators=operators)
    hovers = [
        node.text for node in ElementTree.fromstring(concept._repr_svg_()).iter(f"{SVG}title")
    ]
    assert hovers[2:] == [
        "Count\nop Count(m: Mask) -> int = count(m)",
        "Fewest{1}\nleast = 1\n# No more than in the\n# emptiest example.\n"
        "terminal Fewest(n: int) -> bool:\n    fit least = min(n)\n    return n <= least",
    ]
    assert "<pre># Where the &lt;x&gt; are." in section(concept, {"examples": examples})
