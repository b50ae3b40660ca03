"""Learning an exact model of a black box, by Angluin's loop of hypothesis and counterexample.

A learner sees the box only through `probe.py`, which writes one trace (`trace.py`). `learn.py`
steps it until it has a model, and `oracle.py` then holds that against the box with the tests of
`conformance/`. A model is called converged only if it fits the trace and passes those tests.
`chance.py` looks for randomness when learning drags on.

`diversity/` learns update graphs, `states/` learns Mealy machines, `auto.py` runs both, and
`paper/` has the procedures of Rivest and Schapire (1987) as published. `protocol.py` is what
every kind of model does.
"""
