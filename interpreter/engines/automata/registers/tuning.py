"""The values that steer the learner of register machines, each with its reason.

`tests/benchmarks/ablation_registers.py` turns the heuristics off in turn.
"""

# Families
CONTEXTS = 24  # tried before a family is given up; a queue shows a write in one of some four
RECENT = 3_000  # moves of other learners that are searched for signs of writing
SURE_BITS = 12  # of agreement between the member chosen and the reading

# The anchor
LEAST_SCALE = 6  # moves in a long burst, until the model is larger than that
ANCHOR_PASSES = 5  # each tries some five histories
MOST_CORNERS = 20  # anchors of two letters; all there are for five letters
LONGEST_RUN = 64  # in an anchor; control that seems deeper is more likely adrift
MOST_ANCHORS = 60  # by then the words have some 300 moves
FALSE_ALARMS = 6  # clashes that do not recur, before the anchor is doubted
SPARE, MOST_SPARE = 0.5, 3  # digits that codes gain each time that old contents have spelt one

# Tests of control
SHORTEST, LONGEST = 20, 64  # letters; a long test costs few more replays, and meets more tracks
REPEATS = 0, 0.5  # the chances, one for a whole test, that a letter comes again,
MARKS = 0, 0.5  # and that a write comes before it; only large control, as of a grid, needs them
DRAINING = 6  # one test in so many fills the box and drains it
RETELLING, STROLL = 2, 12  # one in so many repeats telling suffixes, with so many letters between
LONG_BURST = 22  # one such query finds how deep a stack is, far sooner than its registers do
PASSES = 12  # letters for each transition that pass in a row; the last state takes up to 8
LEAD_UP = 300  # moves before a surprise; enough for the conformance test's longest usual repeat
STEERING_BITS = 30  # runs in which a reading goes by the values, before the box is given up
RETRIED = 1_000  # moves that are made again before that, to rule out a glitch; more than a query

# Turns
LEAST_TURN = 1_500  # moves for the registers, between two rounds of tests
CONTROL_SHARE = 0.3  # moves for each of those; they cost a twentieth of the time
DOUBT, MOST_SHARE = 0.05, 8  # more for each merge that was refuted, as wrong control makes them
MOST_MISFITS = 3  # whole machines that fail on old readings, with nothing learned from it
