"""Learning a control automaton with registers, with a reset or without.

What an action copies may depend on a small control state that the actions alone drive, as in a
stack, a tape, or the Grid World with walls that Rivest and Schapire (1987) leave open.

1. Find the families of actions that write: some reading tells which member was chosen. Each
   becomes one letter.
2. Learn control. Ask of each reading of a suffix only which write of that suffix it shows. That
   pattern does not depend on the contents, so equal patterns are a right congruence, and Kearns and
   Vazirani's learner (1994) finds the automaton. With no reset, queries begin with a word that
   synchronises control alone, which is found by guessing.
3. Learn registers along one walk, as an update graph whose nodes are a control state and a test.
   An open edge is merged with a source once the two have changed together often enough, and becomes
   a register when all are ruled out. A wrong reading cuts the edge that is most to blame.
4. Do 2 and 3 in turns, until a whole graph passes a short check.

Invariant. Any two control states were seen to differ, and `converged` needs the machine to fit the
whole trace. The heuristics decide what is tried and believed first; none can excuse a reading.

It shares no code with `states/`, since a pattern is no Mealy output: it depends on where the suffix
begins. Nor does it with `diversity/`, whose tables grow with the square of all nodes, where a node
here has rivals only in its own control state.

learner, attempt    the choice of families and anchor; the turns, and the short check
alphabet            step 1, and random words
patterns, control   step 2: the queries and the anchor; the discrimination tree
tracks              counterexamples to control among earlier queries
graph, walk         step 3: the hypothesis; the moves, and the values that it gives them
merging, prior      settling edges; which source is likely beforehand
planner             experiments
result, replay      the smallest machine; its run over the whole trace
tuning              every constant, with its reason
"""
