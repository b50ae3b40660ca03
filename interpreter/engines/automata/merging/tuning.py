"""The constants of state merging, each with its reason."""

# The concentration of the prior on a row's outputs.
STRICT = 1e-15  # two outputs contradict each other, and no graph may have them
MILD = 1e-2  # they do, but the search may pass through such graphs
LOOSE = 0.3  # most rows have one output, and some a few

# Evidence, in nats or in odds
CLEARLY = 6  # a margin that is not luck
DEPTH = 6  # steps to which futures are compared; few of them share a longer one
STRICT_DEPTH = 12  # without chance a single long one can tell
LOOKING_DEPTH = 30  # where sensors are read one by one, most steps show nothing
DIFFERS = 0.1  # the chance that a near twin differs in any one row or subtree
DOUBT = 20.0  # odds on a near twin that rule a merge out
HOPELESS = 1e5  # odds at which the comparison is cut short
PARDON = 0.7  # without it, glitches hide twins that differ only long afterwards
ODD = 20  # for a contradiction: about what the state costs that would explain it away
MORE = 1.3  # the growth of its places after which an edge that was put off is tried again

# The prior on an edge's target: the weights of ignorance against the edges that are like it.
NEW = 0.1
BY_SYMBOL = 2.0
BY_OUTPUT = 1.0

# The search
RARE = 30  # uses of an edge, below which it is decided afresh
SUSPECT = 3.0  # nats against an edge
EDGE_COST = 3.0  # nats that a state must earn for each of its edges
GAIN = 3  # nats, for a change to count as a success
PATIENCE, STUBBORN = 4, 6  # changes without one; and while contradictions remain
CHANGES = 24
WORK = 100_000  # pairs of nodes compared, after which no change is begun;
WORK_A_STEP, MOST_WORK = 3, 400_000  # and so many more for each step, up to so many
CELLS = 200  # of an array, that take as long as one such pair
HORIZON = 200  # steps of a session that are put in arrays; past them few sessions go on

# Cloning
SMALL = 80  # states; a larger graph that contradicts its log is mostly a fit to too little
CLONES, ROUNDS = 3, 40  # two clones find one bit, and often the wrong one
STICKY = 15  # the first weight on keeping one's clone, against about 1 on leaving it
ALIKE = 0.3  # uses that an edge borrows from all those with its symbol
SMOOTH = 0.1  # uses that keep a weight from 0
MOMENTUM = 0.9  # each round goes so much further, which about halves their number

# Logs
FIRST_STEPS, GROWTH = 30_000, 5  # most edges are settled on a part of a large log
STEPS_A_STATE = 400  # with fewer, a larger part is quicker to learn from
SEARCHES = 2  # while a graph is mended: once its states have grown so many times,
SWOLLEN, GROWN = 2.5, 1.1  # with more to mend, or with none
RESTARTS, RESTART_STEPS = 2, 15_000  # in all; on a small log, the search is much a matter of luck
MOST_HELD = 2_000  # sessions
REPEATED = 1_000  # steps that repeat another's past and agree: enough to rule out noise
SPRAWL = 300  # states, past which an exact fit is taken to be a fit to noise
SLIPS = 0.001  # the share of a long session that a fit without noise may miss
GLITCHY = 0.15  # the share of odd outputs above which they are chance
UNEVEN = 2  # how much more often than the mean a glitch may show in one row
FEW = 3  # observations, below which a transition is thin

# Long sessions
LONG = 100  # steps in the mean session
SEVERAL = 10  # long sessions, of which whole ones can be held back
CONTEXT_LENGTH, FEWEST_PLACES = 12, 8  # of a context that may fix the state
CONTEXTS, PLACES, SEED_LENGTH = 1_000, 100, 10  # how much of what follows them is used
PIECE = 30  # steps
SURE = 3  # steps in one possible state before a cut
CUTS = 3  # rounds of cutting and merging

# Boxes
FIRST_MOVES = 2_000
SESSION = 40  # moves; a little more than the walks by which error is measured
IDLE, SPENT = 5, 0.3  # a session ends after so many moves worth less than that share of a reset
DISCOUNT = 0.9
RANDOM = 0.25  # the share of moves that test where edges lead
AGAIN = 0.3  # more of them in a state that the session has been in
FLOOR = 0.5  # the weight of all rows alike, beside that of their use in uniform walks
UNSEEN = 0.1  # outputs that a row is expected still to hide
DRIFT = 0.05  # the change in the number of states that counts as none
MEASURED = 12  # one move in so many is on a uniform walk, to measure the error
FINE, COARSE = 0.002, 0.02  # the default tolerance up to so many moves, and after them:
MANY_MOVES = 150_000
