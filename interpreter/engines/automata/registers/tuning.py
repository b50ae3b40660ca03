"""The values that steer the learner of register machines, each with its reason."""

# Families
CONTEXTS = 24  # tried before a family is given up; a queue shows a write in one of some four
RECENT = 3_000  # moves of other learners that are searched for signs of writing
SURE_BITS = 12  # of agreement between the member chosen and the reading

# Control
LEAST_SCALE = 6  # moves in a long burst, until the model is larger than that
LONG_BURST = 22  # one such query finds how deep a stack is, far sooner than its registers do
PASSES, PASSES_PER_STATE = 3, 0.5  # tests in a row, before registers are worth learning
CONTROL_SHARE = 0.1  # of the moves, while the registers do not settle
LEAST_TURN = 1_500  # moves for the registers, between two rounds of tests
ANCHOR_PASSES = 5  # each tries some five histories
SPARE_DIGITS = 3  # in a code, once one run has failed as an anchor: old contents then move more
MOST_CORNERS = 20  # anchors of two letters; all there are for five letters
MOST_ANCHORS = 60  # by then the words have some 300 moves
FALSE_ALARMS = 6  # clashes that do not recur, before the anchor is doubted
LEAD_UP = 300  # moves before a surprise; enough for the conformance test's longest usual repeat

# Registers
LIKELY_CHANGES = 3  # that a likely source is spared, as the only one left is spared one
FAVOUR = 10  # how many times as often a likely source is tried, or a plain than an unlikely one
UNLIKELY_AFTER = 9  # readings of an edge, before unlikely sources cease to hold it up
MERGE_BITS = 7  # a wrong merge costs little, since it is soon cut
CONSTANT_AFTER = 8  # like readings
PATIENCE = 12  # experiments, and one for each rival, before an edge is settled as best it can be
LEAST_BATCH, BATCH_SHARE = 40, 0.05  # moves between reviews, each of which reads the whole walk
CHOICES = 6  # experiments drawn, of which the shortest is run
LEAST_CHECK, CHECK_PER_EDGE = 500, 10  # moves
CHECK_PER_CUT = 150  # where merges have often been wrong, some differences are rare
AIMED = 0.7  # the share of the check's tests that are aimed at an edge
ECHO_BITS = 10  # that bear out such a guess
FEW_MISCOPIES, MISCOPY_SHARE = 2, 0.04  # of the registers; after more, new ones are checked first
REPLAYS = 3  # of the moments at which a source was refuted
NEAR = 2  # agreements for each difference, at which a refuted source is checked on the box
CONTEXT = 16  # moves that are made again for that
FEW_COPIES = 0.1  # of settled edges; with more, a source that is taken is not unlikely
TAKEN = 1_500  # moves before a surprise that others met; the tester keeps few more readings
MOST_MISFITS = 3  # whole machines that fail on one old reading
DETOURS = 10  # guesses at how to fill a register
LEAST_MEMORY, MEMORY_PER_EDGE = 6_000, 10  # moves of the walk that a review reads
MOST_CELLS = 10_000_000  # moments times registers; some 400 MB in a review
