"""Reports in headless Chromium. Only local files are opened."""

import json
import random
from pathlib import Path

import pytest

import worldsdsl
from tests.cli.conftest import dsl, saved
from tests.reports.conftest import AWKWARD, TOUR, Echo, press, random_machine, texts_of
from worldsdsl.engines.automata.model import Model
from worldsdsl.engines.automata.register_machine import (
    Configuration,
    Constant,
    RegisterMachine,
    Transition,
)

LIT = "#ffd24d"


def experiment(page, name):
    return page.locator(page.locator("nav").get_by_text(name, exact=True).get_attribute("href"))


def readings(root):
    return root.locator(".readings span").all_text_contents()


def test_the_tours_model_steps_as_the_world_does(visit, tour_file):
    page = visit(tour_file)
    assert page.locator("section.held").count() == len(worldsdsl.load(TOUR).experiments)
    prince = experiment(page, "little_prince")
    first, moves = readings(prince), random.Random(0).choices(["forward", "backward", "turn"], k=9)
    moves += ["forward"] * 3
    seen = []
    for move in moves:
        press(prince, move)
        seen.append(readings(prince))
        graph = prince.locator("figure").first
        assert graph.locator(f'.shape[fill="{LIT}"]').count() == 1
        volcano = graph.locator('[data-test="0"] .value').text_content()
        assert f"volcano {volcano}" == seen[-1][0]
    assert seen in [on_the_planet(place, way, moves) for place in range(4) for way in (1, -1)]
    press(prince, "Undo")
    assert readings(prince) == seen[-2]
    press(prince, "Rewind")
    assert readings(prince) == first


def on_the_planet(place, way, moves):
    seen = []
    for move in moves:
        way *= -1 if move == "turn" else 1
        place = (place + way * {"forward": 1, "backward": -1, "turn": 0}[move]) % 4
        seen.append([f"volcano = {place == 1}".lower(), f"rose = {place == 3}".lower()])
    return seen


def test_the_tours_pictures_can_be_chosen_zoomed_and_saved(visit, tour_file):
    page = visit(tour_file)
    concept = experiment(page, "one_cluster")
    for label, value in ("negative", "false"), ("positive", "true"):
        concept.locator("[data-choose]", has_text=label).last.click()
        assert concept.locator("[data-part] text").last.text_content() == value
    cube = experiment(page, "rubiks_cube")
    picture = cube.locator(".view svg").first
    width = picture.bounding_box()["width"]
    press(cube, "Zoom in")
    assert picture.bounding_box()["width"] == pytest.approx(1.25 * width, abs=2)
    with page.expect_download() as download:
        press(cube, "Save SVG")
    assert download.value.suggested_filename == "rubiks_cube-update-graph.svg"
    assert "t53" in texts_of(Path(download.value.path()).read_text(encoding="utf-8"))
    assert page.get_by_text("The plan", exact=True).count() == 1
    assert page.get_by_text("reached, so far").count() == 1


def test_a_machine_too_large_to_draw_is_still_stepped_in_full(visit):
    file = random_machine(1000)
    dsl("export", file, "m.html")
    page, box = visit("m.html"), worldsdsl.load_dot(file).start()
    for action in random.Random(1).choices(box.actions, k=10):
        press(page, action), box.act(action)
        assert readings(page)[1] == f"output = {box.sense('output')}"
    press(page, "Reset")
    assert readings(page)[0] == page.locator(f'g:has(> [fill="{LIT}"]) > text').text_content()
    page.get_by_label("Filter").fill("i2")
    assert page.locator(".listing tbody tr").count() == 1


def test_awkward_names_stay_text(visit, awkward_model):
    awkward_model.save("m.json")
    dsl("export", "m.json", "m.html")
    page = visit("m.html")
    for number, name in enumerate(AWKWARD):
        page.locator(f'[data-action="{number}"]').click()
        assert readings(page)[-1] == f"{Echo.sensors[0]} = {name}"
    assert page.title() == "m.json"


def test_a_sweeps_table_sorts_by_number(visit):
    dsl("run", saved("s.dsl", "experiment e(n in [9, 40, 2]): show n * n"), "--report", "s.html")
    page = visit("s.html")
    for order in ["4", "81", "1,600"], ["1,600", "81", "4"]:
        page.locator("th", has_text="n * n").click()
        assert page.locator("tbody td:nth-child(2)").all_text_contents() == order
    assert page.locator(".chart circle").count() == 3


def test_blank_cells_sort_last_either_way(visit):
    text = "experiment e(n in [1, 0, -1, 2]): show 12 // n"
    dsl("run", saved("s.dsl", text), "--report", "s.html", status=1)
    page = visit("s.html")
    for order in ["-12", "6", "12", ""], ["12", "6", "-12", ""]:
        page.locator("th", has_text="12 // n").click()
        assert page.locator("tbody td:nth-child(2)").all_text_contents() == order


def test_any_example_can_be_opened_and_so_can_one_that_is_wrong(visit):
    rng = random.Random(0)
    grids = [["".join(rng.choices("<.", k=5)) for _ in range(2)] for _ in range(40)]
    counts = ["".join(grid).count("<") for grid in grids]
    for name, flipped in ("train", ()), ("test", (29, 33)):
        lines = [
            json.dumps({"grid": grid, "label": (counts[row] > 4) != (row in flipped)})
            for row, grid in enumerate(grids)
        ]
        saved(f"{name}.jsonl", "\n".join(lines))
    dsl("induce", "train.jsonl", "--test", "test.jsonl", "--out", "c.html")
    page = visit("c.html")
    page.locator("[aria-pressed=true]").first.wait_for()

    def shown():
        parts = page.locator("[data-part]")
        return parts.first.locator("text").all_text_contents(), page.locator("output").inner_text()

    def expected(row):
        return list("".join(grids[row]).replace(".", "·")), f"answer: {counts[row] > 4}".lower()

    assert page.locator("option").count() == 80
    page.get_by_label("Open").select_option(index=36)
    assert shown() == expected(36)
    press(page, "Next")
    assert shown() == expected(37)
    page.get_by_label("Wrong test examples").get_by_role("button").last.click()
    assert shown() == expected(33)


def test_a_register_machine_steps_as_a_stack_does(visit):
    rows = [
        [
            *(
                Transition(size + 1, (Constant(n), *range(size)))
                if size < 20
                else Transition(size, tuple(range(size)))
                for n in (1, 2)
            ),
            Transition(max(size - 1, 0), tuple(range(1, size))),
        ]
        for size in range(21)
    ]
    shown = [[Constant(None)], *[[0]] * 20]
    empty = Configuration(0, ())
    machine = RegisterMachine(("push(1)", "push(2)", "pop"), ("top",), rows, shown, empty, empty)
    Model(machine, "converged", "registers", 0, 0).save("m.json")
    dsl("export", "m.json", "m.html", "m.svg")
    texts = texts_of(Path("m.svg").read_text(encoding="utf-8"))
    assert {"push(2) / r0 ← 2, r1 ← r0", "pop / r0 ← r1", "top = r0"} <= set(texts)
    assert "r0 ← 2, r1 ← r0" in dsl("predict", "m.json", "--table").stdout
    page, stack = visit("m.html"), ["none"]
    for action in 0, 1, 1, 2, 0, 2, 2, 2, 2:
        page.locator(f'[data-action="{action}"]').click()
        stack = [*stack, action + 1] if action < 2 else stack[:-1] or stack
        assert readings(page)[-1] == f"top = {stack[-1]}"
