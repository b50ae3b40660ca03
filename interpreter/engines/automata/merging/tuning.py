"""The constants of state merging, each with its reason."""

# The concentration of the prior on a row's outputs.
STRICT = 1e-15  # two outputs contradict each other
LOOSE = 0.3  # most rows have one output, and some a few

# Evidence
DEPTH = 6  # steps to which futures are compared; few of them share a longer one
STRICT_DEPTH = 12  # without chance a single long one can tell
SPARSE, DEEP = 10, 30  # so few futures are followed to their ends
DENSE, SHALLOW = 200, 2  # so many are left to the exact check, where there is one
DIFFERS = 0.1  # the chance that a near twin differs in any one row or subtree
DOUBT = 20.0  # odds on a near twin that rule a merge out
HOPELESS = 1e5  # odds at which the comparison is cut short
PARDON = 0.7  # without it, twins that differ only in their chances need twice the moves

# The prior on an edge's target: the weights of ignorance against the edges that are like it.
NEW = 0.1
BY_SYMBOL = 2.0
BY_OUTPUT = 1.0

# The search
RARE = 30  # uses of an edge, below which it is decided afresh
SUSPECT = 3.0  # nats against an edge
PATIENCE = 4  # changes that gain nothing: one of each kind
CHANGES = 24
WORK = 500_000  # pairs of nodes compared, after which no change is begun

# Logs
FIRST_STEPS, GROWTH = 50_000, 5  # most edges are settled on a part of a large log
MILDER = 1e-2, 1e-4  # concentrations to pass through where a graph contradicts its log,
SMALL, SHORT = 80, 150_000  # if it has at most so many states and steps
MOST_HELD = 2_000  # sessions
REPEATED = 1_000  # steps that repeat another's past and agree: enough to rule out noise
SPRAWL = 300  # states, past which an exact fit is taken to be a fit to noise
SLIPS = 0.001  # the share of a long session that a fit without noise may miss
CLEARLY = 6  # nats
GLITCHY = 0.15  # the share of odd outputs above which they are chance
UNEVEN = 2  # how much more often than the mean a glitch may show in one row
FEW = 3  # observations, below which a transition is thin

# Long sessions
LONG = 100  # steps in the mean session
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
FINE, COARSE = 0.0015, 0.01  # the default tolerance up to so many moves, and after them:
MANY_MOVES = 150_000
