"""Learning a control automaton with registers, with a reset or without.

What an action copies may depend on a small control state that the actions alone drive, as in a
stack, a tape, or the Grid World with walls that Rivest and Schapire (1987) leave open.

1. Find the families of actions that write: some reading tells which member was chosen. Each
   becomes one letter.
2. Learn control. Ask of each reading of a suffix only which write of that suffix it shows. That
   pattern does not depend on the contents, so equal patterns are a right congruence, and the state
   learner's tree finds the automaton. With no reset, queries begin with a word that synchronises
   control alone, which is found by guessing.
3. Learn registers with the graph learner, indexed by that automaton. Its tests are the registers.
4. Do 2 and 3 in turns, until the graph is whole and confirmed.

Invariant. Any two control states were seen to differ, and `converged` needs the machine to fit the
whole trace. Control that is too coarse costs time, but excuses no reading.

learner, attempt    the choice of families and anchor; the turns
alphabet            step 1, and random words
patterns, anchor    step 2: the queries, and where they begin
control, tracks     its tests, and counterexamples among earlier queries
digest              step 3: the box as the graph learner sees it
replay              a machine run over the whole trace
errors, tuning      why an attempt is given up; every constant, with its reason
"""
