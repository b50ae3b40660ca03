"""Learning a minimal Mealy machine, with a reset or without.

Every sensor is read after every move. A builder makes a hypothesis that fits the trace, a short
conformance test tries to refute it, and any surprise goes back to the builder. Both builders tell
states apart with a discrimination tree (Kearns and Vazirani, 1994).

With a reset, the builder asks membership queries, and analyses counterexamples as Rivest and
Schapire (1993) do. Its invariant is that any two states were seen to answer some word differently,
so it never has more states than the box.

With no reset, it finds its place by a homing sequence, as in that paper and in hW (Groz and others,
2018). Unlike them it keeps all that it saw when the sequence grows, lengthens the sequence only for
the responses that need it, and lets any stretch of the trace serve as a test. That is a heuristic,
with no proved bound. It is slow where states differ only after long words, as a timer's do; there
a sign, which is a run of moves and outputs that always ends in one state, stands in for a reset.

learner.py          the loop, and the finished machine
hypothesis.py       what it needs of a builder
short_check.py      the test of each hypothesis
record.py           the trace, as moves and outputs
replay.py           a machine run over the trace
tuning.py           every constant, with its reason

sifting.py          the builder that asks queries
tree.py             its discrimination tree, which also learns the control of `registers/`
observations.py     its cache, the observation tree
votes.py            the same for a box that glitches
prior.py            an earlier model, as a guide
anchors.py          the reset, or the sign that stands in for one

mending.py          the builder with no reset but an earlier model

walker.py           the builder with no reset: its choice of experiments
folding.py          its hypothesis
discrimination.py   states, edges and the discrimination tree
homing.py           the adaptive homing sequence
timeline.py         which edge leads to each moment
counterexamples.py  finding the cause of a conflict
"""
