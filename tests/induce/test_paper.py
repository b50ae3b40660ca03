"""The claims of the 2010 paper."""

import pytest

from tests.induce.support import (
    agreement,
    boards,
    labelled,
    names_in,
    only,
    table,
    task,
    without,
    written,
)
from worldsdsl import induce
from worldsdsl.core.operators import OperatorTable

F1 = ("Change", "Put4Neighbors", "ObjConj", "TValExists")
F2 = (*F1, "SplitToGroups4", "MaxComponent", "SelectiveDisj")
PICKS = """
operators Mine:
    op Trees(p: Map) -> Mask = cells(p, "T")
    op Agent(p: Map) -> Mask = cells(p, "A")
"""
BOTH_METHODS = pytest.mark.parametrize("method", ["default", "paper"])


def learned(name, operators=None, **options):
    train, test = task(name)
    concept = induce(*train, operators, 1000, **options)
    assert concept.stop == "solved"
    assert agreement(concept, *train) == agreement(concept, *test) == 1
    return concept


def test_f1_is_found():
    concept = learned("f1")
    assert (concept.size, concept.depth) == (5, 4)
    assert names_in(concept) == {"P", *F1}


def test_breadth_first_search_finds_f1():
    """With all 26 operators it takes seconds; the benchmark runs that."""
    assert learned("f1", only(*F2), method="paper").depth == 4


def test_f2_is_found():
    concept = learned("f2")
    assert (concept.size, concept.depth) == (8, 6)
    assert names_in(concept) == {"P", *F2}


def test_breadth_first_search_finds_f2_among_its_own_operators():
    (grids, labels), test = task("f2")
    concept = induce(grids[:100], labels[:100], only(*F2), 1000, method="paper", max_depth=6)
    assert concept.depth == 6
    assert agreement(concept, *test) == 1


def test_another_order_gives_a_synonym(tmp_path):
    """As in Figure 5, the trees are picked out before the agent, or after."""
    rest = only("Put4Neighbors", "ObjConj", "TValExists").operators
    picks = written(tmp_path, PICKS).operators
    first, second = (
        learned("f1", OperatorTable("Ordered", order + rest), method="paper")
        for order in (picks, picks[::-1])
    )
    assert str(first) == "TValExists(ObjConj(Put4Neighbors(Trees(P)), Agent(P)))"
    assert str(second) == "TValExists(ObjConj(Put4Neighbors(Agent(P)), Trees(P)))"


def test_f1_is_found_without_tvalexists():
    learned("f1", without("TValExists"))
    learned("f1", only("Change", "Put4Neighbors", "ObjConj", "Compare"), method="paper")


@BOTH_METHODS
@pytest.mark.parametrize("name", ["f1", "f2"])
def test_depth_3_finds_neither(name, method):
    grids, labels = task(name)[0]
    concept = induce(grids[:100], labels[:100], timeout=1000, method=method, max_depth=3)
    assert concept.stop == "exhausted"
    assert "depth up to 3" in concept.account


def test_without_the_split_f2_is_not_learned():
    train, test = task("f2")
    assert agreement(induce(*train, without("SplitToGroups4"), timeout=0.5), *test) < 0.99


def test_figure_3_is_short_only_with_cell_access():
    grids = boards((6, 6), 400)
    train, test = (labelled(lambda g: g[1, 1] == "B", part) for part in (grids[:240], grids[240:]))
    roundabout = induce(*train)  # as the first cell that has eight neighbours
    assert (roundabout.size > 5, agreement(roundabout, *test)) == (True, 1)
    concept = induce(*train, table("Spatial"))
    assert str(concept) == 'At{(1, 1)}(Change{"B"}(P))'
    assert concept.smallest
    assert agreement(concept, *test) == 1
