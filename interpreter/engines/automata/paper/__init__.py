"""The procedures of Rivest and Schapire (1987), as published, for teaching and comparison.

Source. "A New Approach to Unsupervised Learning in Deterministic Environments". Section numbers
in this package are that paper's.

Algorithm. Grow a forest of tests from the bare sensors. Compare one unexamined test at a time
with the canonical tests, by experiment. If it equals one, it becomes an edge of the update graph;
otherwise it is canonical, and each action put in front of it gives a new test to examine.

Invariant. The canonical tests lie in different classes, so there are never more of them than the
diversity. Only an equivalence can be wrong, with a chance that the tolerance aims to bound.

Departures. The paper only outlines versions P and M, so their details are ours. A finished graph
must pass a final check, or the procedure starts over and asks for twice the evidence.

Files. `procedure` is the loop and `forest` its data. `simple`, `permutation` and `many` are the
three tests of equivalence, and `robot` makes their moves. `simulation` runs an unfinished graph
along the trace, `check` is the final check, and `sensations` gives true-or-false tests.
"""
