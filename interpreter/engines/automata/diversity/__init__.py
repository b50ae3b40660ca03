"""Learning an update graph from one unbroken run: diversity-based inference.

Source. Rivest and Schapire, "A New Approach to Unsupervised Learning in Deterministic
Environments" (1987). A test is some actions and then a sensor. Tests that agree in every state
form a class, and the update graph has an edge from each class t, for each action a, to the class
of "a, then t". So a move only copies values along edges.

Algorithm. The hypothesis is a partial update graph, whose open edges are called leaves. Repeat:

1. Carry each reading forward and backward in time along the known edges. The cells (a node at a
   moment) that copy one another form a thread, and one reading gives a value to all of them.
2. Wherever a leaf and a node are known at one moment, they are told apart or gain evidence.
3. Merge a leaf with a node at high odds; promote it to a new node when it differs from all.
4. Two different readings on one thread are a counterexample: cut the likeliest wrong edge.
5. Try candidate experiments on the hypothesis, and run those that tell most per move.

When no leaf is left, each merge is confirmed against every rival class. The caller's conformance
test comes after that, and its counterexample simply joins the trace.

Invariant. After each review, the hypothesis agrees with every reading that is remembered, and
`converged` needs it to agree with the whole trace. The heuristics decide what is tried and
believed first; none can excuse a reading.

Departures. The paper runs experiments for each pair of tests and never revises (see `paper/`).
Here all pairs share one trace, and merges are made early, on Bayesian odds, and undone if
refuted, as in evidence-driven state merging. A sensor is read only if its value is unknown or in
doubt. Long cycles are found whole.

Control. The paper leaves open what to do when an action's effect depends on the state. Here the
graph is indexed by a control automaton that the actions alone drive: a node is a test in one
control state, and has an edge for each transition into that state. The paper's worlds need one
state, and a hidden switch two; `registers/` learns larger ones.

Files.
    learner, prober  the loop, and its way to the box
    control          the control automaton, and its state at each moment
    hypothesis       the partial graph
    propagation      step 1
    evidence, prior  step 2, and the odds beforehand, from rules such as one action undoing another
    merging          step 3
    counterexamples  step 4
    planner          step 5: candidates, scored by `lookahead` and run by `explorer`
    access           words that read a node, or make it known beforehand (the paper's section 2.5)
    confirmation     how well each merge is borne out
    cycles, switches finding long cycles of one action; finding hidden switches
    result           from the hypothesis to the smallest update graph or register machine
    tuning, limits   the values that steer; the bounds on memory and time
"""
