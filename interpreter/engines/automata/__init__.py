"""Learning an exact model of a black box, by Angluin's loop of hypothesis and counterexample.

A learner sees the box only through `probe.py`, which writes one trace (`trace.py`). `loop.py`
steps it until it has a model, and `oracle.py` then holds that against the box with the tests of
`conformance/`. A model is called converged only if it passes those, and fits the trace but for
outvoted glitches. `glitches.py` tells glitches from chance where there is a reset, and
`chance.py` looks for chance where there is none.

`diversity/` learns update graphs, `states/` Mealy machines, and `registers/` control states with
registers; `auto.py` and `register_turns.py` choose among them. `merging/` learns from logs and from
boxes with chance, and `paper/` has the procedures of Rivest and Schapire (1987) as published.
`protocol.py` is what every kind of model does.
"""
