"""Distinct, balanced, labelled states of a declared world, with near misses.

Fresh random runs give typical states. A rare label is spread from the runs that met it, by small
changes that keep it; a small change that flips it is a near miss. Where chance meets a label
nowhere, breadth-first search looks for it.

`runs.py` makes the runs, and `sampler.py` chooses among them.
"""
