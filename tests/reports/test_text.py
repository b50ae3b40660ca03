"""A user's text stays text, in every format."""

import csv
import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pygraphviz

import worldsdsl
from tests.cli.conftest import dsl, saved
from tests.reports.conftest import AWKWARD, SVG, Echo, texts_of


class Page(HTMLParser):
    def __init__(self, name):
        super().__init__()
        self.tags, self.texts, self.attributes = [], [], []
        self.feed(Path(name).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def test_in_svg(awkward_model):
    svg = awkward_model._repr_svg_()
    assert "<script" not in svg and "<b>" not in svg
    shown = "\n".join(ElementTree.fromstring(svg).itertext())
    assert all(name in shown for name in AWKWARD)


def test_characters_that_xml_forbids_are_replaced():
    assert texts_of(worldsdsl.draw(["<\x01"]).svg) == ["<", "\ufffd"]


def test_in_dot_as_graphviz_draws_it(awkward_model):
    worldsdsl.save_dot(awkward_model, "m.dot")
    drawn = ElementTree.fromstring(pygraphviz.AGraph("m.dot").draw(format="svg", prog="dot"))
    shown = {node.text for node in drawn.iter(f"{SVG}text")}
    assert all(name in shown or f"{name}/{name}" in shown for name in AWKWARD)


def test_in_a_models_page(awkward_model):
    awkward_model.save("m.json")
    dsl("export", "m.json", "m.html")
    page = Page("m.html")
    assert page.tags.count("script") == 1 and set(AWKWARD) <= set(page.texts)
    [data] = (json.loads(value) for name, value in page.attributes if name == "data-model")
    assert (data["actions"], data["sensors"]) == (AWKWARD, list(Echo.sensors))


def test_in_a_sweeps_page_and_csv():
    texts = [text for text in AWKWARD if text != '"']  # the language has no escapes
    listed = ", ".join(f'"{text}"' for text in texts)
    shown = 't == "</script>"'
    file = saved("<i>.dsl", f"experiment e(t in [{listed}]):\n  show {shown}\n  expect {shown}\n")
    dsl("run", file, "--report", "r.html", "--csv", "r.csv", status=1)
    page = Page("r.html")
    assert page.tags.count("script") == 1 and not {"b", "i"} & set(page.tags)
    assert {*texts, shown, file} <= set(page.texts)
    with Path("r.csv").open(newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert [row["t"] for row in rows] == ["'=1+1" if text == "=1+1" else text for text in texts]
    assert rows[0][shown] == "true"


def test_the_page_of_a_learned_model_has_its_proof():
    dsl("learn", "std.worlds.little_prince:LittlePrince", "--check", "0", "--out", "m.html")
    assert "\nproved: " in "".join(Page("m.html").texts)
