"""The values that steer the learner. None of them can excuse a reading that does not fit.

`tests/benchmarks/ablation_diversity.py` turns the heuristics off in turn. Bounds on memory and
time are in `limits.py`. "Bits" are log2 odds. A world is "lossy" if an action destroys information.
"""

# When to review the evidence, which costs more than planning an experiment
LEAST_PAUSE = 22  # moves; shorter pauses cost time and save few moves
YOUNG = 8  # times shorter than the trace, at most, so that a tiny world ends soon
PAUSE_PER_NODE = 0.1  # moves; a review of a larger graph is dearer, and each move changes less

# Weighing agreements between a leaf and a node
CONSTANT_DISCOUNT = 0.7  # a test that seldom changes looks like a constant
SAMENESS_BITS = 0.3  # for each agreement, however unvaried, so that dull tests merge in the end
PATIENT = 0.06  # bits for even a repeated agreement, so that no question stays open for ever
HEARSAY = 3.0  # bits against a pair that differed by way of a merge, which may itself be wrong
SCEPTICISM = 2.0  # misses that every rule of the prior starts with, as there are many rules

# Merging, promoting and folding
MERGE_BITS = 4.0  # odds of 16 to 1; undoing the wrong merges is cheaper than being surer
SWEEP_BITS = 3.0  # more with a long cycle, where hundreds of leaves ripen together
OVERWHELMING = 3  # times the bar, at which a leaf is merged even though a rival fits as well
SURELY_NEW = 0.05  # odds of equalling some node; below them a leaf is promoted
HIDDEN = 0.3  # how much an equal that cannot be compared yet holds a promotion back
LIKELY = 0.5  # odds at which a leaf is expected to merge, so that no repetition is needed
FOLD_BITS = 16.0  # all pairs of nodes are tried again and again, so chance needs a high bar
FOLD_GROWTH = 1.1  # of the trace between searches for folds, which read all of it

# Recovering from a counterexample
LEAST_ALIBI = 0.2  # right uses, so that edges with none are still ranked by their failures
GUILT = 1.5  # above 1, since the wrong edge lies on every failed path and others on few
STRIKE_FACTOR = 3.0  # an edge that was cut and came back is this much less suspect
LAST_STRIKE = 2  # cuts, after which an edge is made a node; a needless one is folded later
SPARED = 3  # readings for an edge, after halving, that make a wrong reading the likelier cause
MUDDLED = 8  # contradictions, and one for so many nodes, before a fresh start: wrong merges breed
STALL = 200  # moves, beyond half of the trace, with leaves and no change, before a fresh start
FRESH_GROWTH = 1.5  # of the trace between fresh starts, or the same mistakes are made again

# Planning
PLANS = 48  # candidates for each experiment; more save few moves
IN_A_ROW = 3  # of the best, that are run without planning again; more cost moves,
STEADY = 0.5  # and so does any but the best while a smaller share of the nodes is known
HASTY = 120  # moves before which each is planned afresh, since a tiny world is then over
THINKING = 3  # moves that planning is charged as, which favours fewer and longer experiments
LONGEST_PREFIX = 6  # random moves before an edge is read; they vary the circumstances
LONGER = 1.2  # times the first plan with its prefix; the longest sets the cost of looking ahead
PREPARED = 0.4  # the share of plans that instead make a leaf's likeliest equal known
CONFIRMING = 0.2  # the worth of confirming an edge, against 1 for a comparison that a leaf needs
TIP_INTEREST = 2.0  # other questions wait on the tip of a repetition
TIRING = 0.7  # interest left in a leaf after an experiment, whose result awaits the next review
REPEATING = 0.6  # worth left each time that an action recurs in a word: it asks the same again
STUBBORN = 40  # comparisons, after which a leaf is tried in quite other circumstances
DETOUR = 0.75  # the chance that such an experiment strays one move further
LEAVING = 0.5  # the least chance of a reset after an experiment, where control has no way back
RAMBLE = 0.1  # the chance of random moves after an experiment; plans alone fall into a rut
RAMBLE_MOVES = 3
RUNS = 0.25  # the share of final rambles that repeat one action, as counters need

# Confirming merges
EARLY_READINGS = 10  # for each merge while leaves remain, so that little is built on a wrong one
EARLY_READINGS_IF_REVERSIBLE = 5  # errors are never overwritten there, and soon show
READINGS_PER_MOVE = 0.5  # a long run without closing suggests a wrong merge, so ask for more
REFUTATIONS = 7.0  # of each rival of each merge, at the end
REFUTATIONS_IF_REVERSIBLE = 4.0
RECALLED = 0.7  # the weight of earlier readings, which the merges were chosen to fit
PATIENCE = 40  # readings for each refutation wanted, after which a rival is deemed out of reach
DULL = 0.15  # the worth of a reading that cannot refute the least refuted rival

# Long cycles
FIRST_CYCLE_SEARCH = 250  # moves; small worlds close before. Later, each time the trace doubles
DEEP = 5  # moves in a test; a graph with no such test shows no sign of a long cycle,
DEEPENING = 1000  # but so many moves count as one of those, since a wrong merge may cut it short
SHORTEST_CYCLE = 20  # shorter ones are grown as quickly a test at a time
LONG_ENOUGH = 30  # if a cycle so long is also most of the graph, the search ends
OVERLAP = 16  # readings that must come again; by chance, bits do so once in 65,000 times
CYCLE_SUPPORT = 40  # readings that the closing edge of a cycle starts with, having been tried
WELL_TRIED = 10  # readings of each edge of an orbit, after which it is not searched
STIR_PER_NODE = 4  # random moves that refill a world that a repeated action has wiped
READY = 0.8  # the share of a cycle that must be known to do without a first round
MEMORY = 100  # moves over which the yield of plain experiments is averaged, to compare a sweep

# Hidden switches
FIRST_SWITCH_SEARCH = 1000  # moves; a shorter trace cannot show enough alternations
SWITCH_GROWTH = 1.25  # of the trace between searches
HUNCH = 8  # alternations that are worth some trials; chance often gives as many, and soon fails
TRIALS = 8  # between two counts; a true switch gains on most such rounds
ALTERNATIONS = 30  # by chance, about once in a million sets of actions and pairs of nodes

DELAY = 50  # moves that count as one open edge, when `auto` asks how near the graph is to whole

# Moves, at least, for which a whole graph holds before it is left to the conformance test.
HELD = 1_000
