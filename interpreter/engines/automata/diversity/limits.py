"""Bounds on the learner's memory, and on the time that one step may take."""

MOST_PAIRS = 1 << 22  # of an edge and a node, each with its evidence; this bounds the graph
MOST_CELLS = 1 << 22  # of a node and a moment, at 8 bytes; older moments are forgotten,
LEAST_ROWS = 30_000  # but a large graph needs at least so many
MOST_CONSTANTS = 64  # nodes; a sensor may show ever new values
MOST_CLASSES = 100_000  # in the result, where a hidden switch squares their number
MOST_WORK = 400_000  # in one review, in microseconds or so, so that the time limit is soon heeded
CELLS_PER_MOVE = 1000  # what each move earns towards comparing the whole trace again
MOST_CHECKS = 4000  # foretold readings that are traced back after a counterexample,
MOST_USES = 100_000  # and the edges on their paths
MOST_RECALLED = 16  # uses of each edge that are looked at again when the graph is whole
MOST_REHEARSED = 2000  # moves of all the plans for one experiment
MOST_RULES = 500  # of one length for each transition; there are actions cubed of the longest
MOST_ACTION_SETS = 1000  # tried as those that flip a hidden switch,
MOST_CLOSE_PAIRS = 100  # on so many pairs of nodes,
MOST_SWITCH_ROWS = 20_000  # over so many moments
