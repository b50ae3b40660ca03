"""Conformance testing: the equivalence oracle of every learner, and of `verify` on a black box.

No finite test proves a model, so this one states its fault model. It covers:

- every transition and where it leads, by harmonised state identifiers (the HSI method of Petrenko,
  Yevtushenko and others). With a reset, a box that passes and has no more states than the model
  is equivalent to it;
- each action repeated 128 times, and each pair 32 times, from each state. That finds hidden
  counters and timers, which have far too many states for the next step;
- every sequence of k moves from each state, for the largest k that the allowance pays for. This is
  Chow's W-method (1978), with one identifier for each sequence.

What is left of the allowance goes to pumped walks: a few moves, a lap of the model up to 128 times,
and so on. They find counts that other moves start, clear or show. There are also codes on actions
that look alike, ways that work in one state tried in the others, and plain random walks.

`control.py` gives the states that tests start from, `suite.py` writes the tests, `allowance.py`
shares out the moves, `tester.py` runs the tests on a box, `voting.py` repeats those that a glitch
may have spoilt, and `coverage.py` says what they covered.
"""
