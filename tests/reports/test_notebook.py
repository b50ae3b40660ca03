"""Each kind of result draws itself in a real Jupyter kernel."""

import pytest

from tests.cli.conftest import saved
from tests.reports.conftest import MAIL, texts_of

SETUP = """
import worldsdsl as w

def world(module, **arguments):
    program = w.load(f"std.worlds.{module}")
    return program.world(program.worlds[0], **arguments)

grids = [["AT", ".."], [".T", ".A"], ["A.", ".T"], [".A", "T."]]
labels = [True, True, False, False]
concept = w.induce(grids, labels)
"""
# Each cell, and a text that its picture has.
CELLS = {
    "w.learn(world('little_prince').start(), method='diversity', check=0)": "forward rose",
    "w.learn(world('little_prince').start(), method='states', check=0)": "where learning ended",
    f"w.load_dot({str(MAIL)!r})": "AUTH / 235",
    "concept": "P",
    "w.draw(concept, on=grids[0])": "true",
    "w.Examples.of(grids, labels)": "#3 negative",
    "w.draw(grids[0])": "T",
    "world('rubiks_cube')": "front",
    "world('sokoban').start()": "boxes",
    "w.plan(world('sokoban'))": "start",
    "w.learn(world('register').start(), method='registers', check=0)": "where learning ended",
    "w.solve(world('frozen_lake'))": "↑",
    "w.induce([['12'], ['34']], [['21'], ['43']])": "FlipLeftRight",
    "w.compare(w.load_dot('a.dot'), w.load_dot('b.dot'), all=True)": "yes",
    "w.load_dot('coin.dot')": "toss / heads: 0.5",
    "w.train(world('boxes'), episodes=2)": "mistakes about moves",
}


def test_each_kind_of_result_is_drawn():
    nbclient, nbformat = map(pytest.importorskip, ["nbclient", "nbformat"])
    pytest.importorskip("ipykernel")
    for name, answer in ("a.dot", "yes"), ("b.dot", "no"):
        saved(name, f'digraph {{ __start0 -> q; q -> q [label="ask/{answer}"] }}')
    sides = (f'q -> q [label="toss/{side}:0.5"];' for side in ("heads", "tails"))
    saved("coin.dot", f"digraph {{ __start0 -> q; {' '.join(sides)} }}")
    cells = [nbformat.v4.new_code_cell(source) for source in (SETUP, *CELLS)]
    notebook = nbformat.v4.new_notebook(cells=cells)
    nbclient.NotebookClient(notebook, timeout=None, kernel_name="python3").execute()
    for cell in notebook.cells[1:]:
        [output] = cell.outputs
        assert CELLS[cell.source] in texts_of(output.data["image/svg+xml"]), cell.source
