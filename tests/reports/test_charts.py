"""Charts are read back as a person would read them, off their own axes, and held to the table."""

import math
import re
import statistics
from collections import defaultdict
from decimal import Decimal
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.conftest import dsl, saved
from tests.reports.conftest import SVG, texts_of
from worldsdsl.reports.axes import across
from worldsdsl.reports.sweeps import MOST_CHARTS, sweep_charts
from worldsdsl.reports.tables import Table
from worldsdsl.reports.values import told_apart

FOLDER = "measurements/of/the/second/round/on/the/old/machine/"


class Reading:
    def __init__(self, picture):
        self.root = ElementTree.fromstring(picture.svg)
        self.texts = texts_of(picture.svg)

    def ticks(self, axis):
        ticks = [(t.text, float(t.get(axis))) for t in self.root.iterfind(f".//*[@class='{axis}']")]
        assert len({text for text, _ in ticks}) == len(ticks)
        return ticks

    def place(self, axis, name, value):
        """Where the first and last labels say that the value lies."""
        log = f"{name} (log scale)" in self.texts
        bent = (lambda number: number.log10()) if log else (lambda number: number)
        ticks = [(bent(Decimal(text.replace(",", ""))), at) for text, at in self.ticks(axis)]
        (low, start), (high, end) = ticks[0], ticks[-1]

        def at(number):
            return start + (end - start) * float((number - low) / (high - low))

        assert all(at(number) == pytest.approx(place, abs=0.3) for number, place in ticks)
        return at(bent(Decimal(str(value))))

    def lines(self):
        return {line.get("data-line"): line for line in self.root.iterfind(".//*[@data-line]")}


def pairs(path):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML]([-\d.]+) ([-\d.]+)", path.get("d"))]


def marks(line):
    found = []
    for mark in line[1:]:
        round_ = mark.tag == f"{SVG}circle"
        at = (float(mark.get("cx")), float(mark.get("cy"))) if round_ else pairs(mark)[0]
        found.append((mark.get("class", "held"), *at))
    return found


def near(expected):
    return [pytest.approx(each, abs=0.6) for each in expected]


def charts_of(rows, parameters, outcomes=None):
    table = Table(list(rows[0]), rows)
    return sweep_charts(table, parameters, outcomes or ["held"] * len(rows))


figures = st.one_of(
    st.integers(-(10**12), 10**12),
    st.integers(1, 5000),
    st.floats(1e-9, 1e15),
    st.floats(-5, 5).map(lambda value: round(value, 3)),
)
steps = st.builds(
    lambda first, unit, counts: [first + unit * count for count in counts],
    st.sampled_from([0, -7, 1, 10**6, 10**9]),
    st.sampled_from([1, 0.25, 3, 1000]),
    st.lists(st.integers(0, 300), min_size=4, max_size=6, unique=True),
)


@settings(max_examples=60)
@given(steps, st.integers(1, 3), st.integers(1, 2), st.integers(1, 3), st.data())
def test_every_run_and_every_median_lies_where_the_table_says(ns, kinds, modes, seeds, data):
    grid = product(ns, range(kinds), range(modes), range(seeds))
    rows = [{"n": n, "kind": f"k{k}", "mode": f"m{m}", "seed": s} for n, k, m, s in grid]
    each = {"min_size": len(rows), "max_size": len(rows)}
    ys = data.draw(st.sampled_from([figures, st.integers(1, 10**6)]))
    outcomes = data.draw(st.lists(st.sampled_from(["held", "failed", "unfinished"]), **each))
    for row, y, outcome in zip(rows, data.draw(st.lists(ys, **each)), outcomes, strict=True):
        row |= {"y": y, "outcome": outcome}
    seen = 0
    for _, picture in charts_of(rows, ["n", "kind", "mode", "seed"], outcomes).drawn:
        chart = Reading(picture)
        for name, line in chart.lines().items():
            said = [name, *(text for text in chart.texts if " = " in text and text[0] != name[:1])]
            setting = dict(text.split(" = ") for text in said if text)
            own = [row for row in rows if setting.items() <= row.items()]
            assert len({(row["kind"], row["mode"]) for row in own}) == 1
            if across(ns).kind == "names" or len(chart.ticks("x")) < 2:
                continue  # numbers too long for the axis stand as names
            held = defaultdict(list)
            for row in own:
                held[row["n"]] += [row["y"]] * (row["outcome"] == "held")

            def at(n, y, chart=chart):
                return chart.place("x", "n", n), chart.place("y", "y", y)

            assert marks(line) == near((r["outcome"], *at(r["n"], r["y"])) for r in own)
            medians = [at(n, statistics.median(ys)) for n, ys in sorted(held.items()) if ys]
            assert pairs(line[0]) == near(medians)
        seen += sum(len(marks(line)) for line in chart.lines().values())
    assert seen == len(rows)


names = st.builds("{}{}{}".format, *[st.sampled_from(["", FOLDER, "a", "b", "1"])] * 3)


@given(st.lists(names | st.booleans() | st.floats(1, 1 + 1e-9), min_size=2, unique_by=repr))
def test_each_value_of_a_parameter_has_its_own_place_label_and_cell(values):
    rows = [{"file": value, "y": number} for number, value in enumerate(["x", *values])]
    [(_, picture)] = charts_of(rows, ["file"]).drawn
    chart = Reading(picture)
    places = [(at, chart.place("y", "y", y)) for y, (_, at) in enumerate(chart.ticks("x"))]
    assert len(places) == len(rows)
    assert [mark[1:] for mark in marks(chart.lines()[""])] == near(places)
    assert len({cells[0] for cells in Table(["file"], rows).cells()}) == len(rows)


def test_long_paths_are_cut_where_they_agree():
    paths = [f"{FOLDER}{name}/{FOLDER}" for name in ("red", "green", "blue")]
    texts = told_apart(paths, 24).values()
    assert all(len(text) <= 24 for text in texts) and "red" in next(iter(texts))


def test_five_hundred_runs_are_five_hundred_dots():
    rows = [{"n": n, "seed": seed, "y": n + 9 * seed} for n in range(250) for seed in range(2)]
    [(_, picture)] = charts_of(rows, ["n", "seed"]).drawn
    assert len(set(marks(Reading(picture).lines()[""]))) == 500


def test_on_a_log_axis_the_median_is_still_the_median():
    rows = [{"n": n, "seed": y, "y": y} for n in (1, 2) for y in (1, 1000)]
    chart = Reading(charts_of(rows, ["n", "seed"]).drawn[0].picture)
    assert "y (log scale)" in chart.texts
    assert pairs(chart.lines()[""][0])[0][1] == pytest.approx(chart.place("y", "y", 500.5), abs=0.2)


def test_more_lines_than_colours_go_on_in_another_chart_and_what_is_left_out_is_said():
    rows = [{"a": a, "b": b, "y": a * b} for a in range(12) for b in range(10)]
    assert [len(Reading(p).lines()) for _, p in charts_of(rows, ["a", "b"]).drawn] == [8, 2]
    rows = [{"a": a} | {f"y{k}": a for k in range(40)} | {"z": [1, "inf"][a]} for a in range(2)]
    drawn, caption = charts_of(rows, ["a"])
    assert len(drawn) == MOST_CHARTS and "Only the first" in caption and caption.endswith(" z.")


@pytest.mark.parametrize(
    "values",
    [[0, 0], [-5, 1e-9], [None, 2], [1, 10**400], [5e-324, 0], [10**30, 10**30 + 1], [1, 1.0]],
)
def test_any_numbers_can_be_swept(values):
    rows = [{"n": n, "x": value, "y": 1} for n, value in enumerate(values)]
    for name in "nx":
        drawn = charts_of(rows, [name]).drawn
        assert drawn or values == [0, 0]
        for _, picture in drawn:
            assert Reading(picture).ticks("x") and math.isfinite(picture.width)


def test_a_report_marks_the_runs_that_failed():
    text = "experiment e(n in 1..4):\n  show n * n\n  expect n != 3\n"
    dsl("run", saved("s.dsl", text), "--report", "s.html", status=1)
    page = Path("s.html").read_text(encoding="utf-8")
    [line] = re.findall(r'<g[^>]*data-line="">.*?</g>', page)
    assert line.count("<circle") == 3 and line.count('class="failed"') == 1
    assert re.search(r'd="M[\d. ]+L[\d. ]+M[\d. ]+m', line)
