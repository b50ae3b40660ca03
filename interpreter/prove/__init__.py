"""Exact analysis of a declared world, and proof of a model against it.

`verify` tries three things, the quick before the slow:

1. Search. The model runs beside the world down every sequence of moves and every outcome of
   chance: a breadth-first search of their product.
2. Induction. Each test becomes an integer formula over the state. An edge of an update graph
   claims that two formulas are equal; a transition of a state machine, that one set of answers
   leads to another. Most claims fold away, and z3 gets the rest. A claim that is false in some
   state may hold in all that can be reached, so it is tried again under the world's invariants,
   and under candidates that sample states suggest. Of these the largest inductive set is kept, as
   in Houdini (Flanagan and Leino 2001).
3. Refutation, by random testing and by bounded model checking (Biere et al. 1999).

If none decides, the learners' conformance tests are run, as they are on a black box.

`analyse` lists the states and minimises them (Hopcroft 1971). Where they are too many, it holds
two tests apart once a reachable state shows it, and alike once induction proves it.

The invariant: nothing is concluded from a guess or from a lack of time. A state that the solver
finds may be unreachable, so only a run that was replayed on the world refutes. A way that is closed
raises TooHardError, and the next is tried.

Our departure from plain symbolic execution is that variables which change with no regard to the
rest are split into cases, in which look-ups fold away and the solver is seldom needed.

    verification, verdict   the stages of `verify`, and its result
    analyst, analysis       the stages of `analyse`, and its result
    product, space, starts  searches of pairs, of states and of starts
    trial, conformance      random testing, and the conformance tests
    claims, classes         what a model says of a world; a large world's classes of tests
    registers               what a register machine says, by pairing its control with the world's
    induction, candidates   induction and bounded model checking; candidate invariants
    system, outcomes, smt/  a world and its tests as terms; the terms and the solver
    worlds, effort          concrete runs; the time limit, for the innermost steps
"""
