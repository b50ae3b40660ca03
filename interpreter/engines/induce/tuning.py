"""The values that steer the search and weigh its fits, each with its reason.

They change how soon a concept is found, which one, and whether it is called solved, but never what
counts as a fit or a proof. Resource limits stay beside what they limit. Work is counted in array
elements passed over. Measure a change with `tests.benchmarks.ablation_induce` and `induce_luck`.
"""

from math import log2

# Rounds
GROWTH = 4  # each size is about this much more work than the last, and so is each round
FIRST_ALLOWANCE = 60_000  # for each level and each relation: less is all Python's overhead
SHALLOW_ROUNDS = 3  # most concepts are found by then; later rounds use the deep search
ERROR_WEIGHT = 2  # a wrong example is as bad as this many operators, the least that a patch takes
PROPOSALS = 6  # fits taken from one batch: the best, and the five synonyms that are kept

# The working set
WORKING_SET = 224  # examples; with one batch of counterexamples, verdicts fill four words
COUNTEREXAMPLES = 32  # added at once, since each addition starts the enumeration afresh
NEARLY_ALL = 1.15  # a sample that would leave out so little saves nothing

# When to stop. A fit is in doubt while it spends many operators on a few examples.
EXAMPLES_PER_OPERATOR = 1.5  # a patch explains about one, and a true operator more
FREE_OPERATORS = 4  # need explain little, as any concept has near neighbours
DOUBT_PER_ROUND, PATIENCE = 4, 4  # a further round for so many examples short, up to so many
TOO_FEW = 8  # with fewer examples of one label, no longer search can lift a doubt
LONE_TEST = 8  # a convincing test of this size is seldom beaten by a combination

# The exhaustive search
EXHAUSTIVE_SHARE = 1 / 16  # of a round: enough to be complete, too little to slow the rest
EASILY_PROVED, PROOF_ALLOWANCE = 5, 1_000_000  # up to this size a proof takes milliseconds
ALWAYS_TRIED = 3  # before a large fit is accepted: what wide libraries can afford in seconds

# The cost of work, roughly
BATCH_WORK = 200_000  # in one kernel call: enough to hide Python, and still in cache
FIT_COST = 10  # of a terminal, against one pass over its argument
TERM_WORK = 100  # of keeping a term's recipe and key, whatever its values
TEST_WORK = 20  # of packing and scoring one test, whatever the examples
PAIR_WORK = 2000  # of a pair of tests under each connective, which every beam then scans
STREAMING = 6  # how much cheaper it is to pass over plain values than to store them
LONE_SHARE = 20  # tests of one term are few, and cheap beside the storing of their arguments

# Decision lists
BEAM_ROOT, WIDEST_BEAM = 1000, 12  # width grows as the work's root: each branch scans the pool
MAX_RULES = 12  # a longer list is a patchwork
LARGEST_SHORTENED = 32  # so is a larger fit, and each of its parts would cost a beam search
NOISY_LOOKUPS = 12  # a random subset is free of wrong labels one time in four or five

# The deep search
DEEP_EXAMPLES = 48  # verdicts fit one word, and few tests agree with so many labels by luck
EXAMPLES_PER_ERROR = 10  # more for each label that may be wrong, to keep that so
QUOTA_ROOT = 200  # the tests promoted grow as the work's root: each is then run by itself
PARTNERS = 4096  # the smallest pooled tests, which a deep one may be equivalent to
NEAR_MISS = 0.15  # a test wrong on this share of them is better than luck, so worth a climb
TWINS = 3  # tests that agree on these examples mostly agree on the rest

# Local search
FIRST_CLIMB = 1 / 4  # of its round: a near miss is mended in a few steps, or else takes many
STEP_WORK = 1_000_000  # for each part of a test: enough for every term of two operators there
PART_WORK = 40_000  # as much of that as a first visit uses, as a rule
WIDEST_STEP = 2  # further visits, each wider than the last
NEAR_RADIUS = 3  # operators in one part's place at first: enough to merge it with a small term
RADIUS = 5  # and later: enough to split a mask and pick some pieces
OPERATOR_BITS = 3.5  # to write one, as a choice among a dozen
EDITS = 150  # of one term at one time, since each is run by itself
LARGEST_EDITED, CONTENDERS = 24, 4000  # larger or worse tests never come to be chosen
CROWDING = 4  # operators added for each earlier parent that errs alike, to leave a local optimum
REVISITING = 2  # and for each visit to the test itself, as the next costs more

# The likely cause of a failure: rules of thumb, as shares of the examples of the rarer label
FEW_ERRORS, MANY_ERRORS = 0.12, 0.3  # as mislabelling leaves; little better than guessing
WIDE_SEARCH = 1_000_000  # candidates, before the operators are blamed

# Solved or unsure. All but the first were fitted to the random concepts of `induce_luck`.
LEAST_MARGIN = log2(20)  # odds of 1 to 20 for luck
CONSTANT_BITS = 3  # a terminal's constant is typically one of a few counts that the examples have
# A true concept too has smaller neighbours that are nearly right, so some bits that it adds to one
# are free: a share of the labels' own bits, up to a limit.
FREE_SHARE, MOST_FREE = 1 / 8, 25
FREE_AFTER_CLIMB = 12  # local search is apt to mend a near miss by luck
# Luck is ruled out sooner than concepts that are nearly right are, so a concept must also save
# this many bits for each of its own.
LEAST_RETURN = 2.0
# A few boards lack the rare cases that would show up a concept that is nearly right. So it must
# save up to so many more, falling to none at so many boards.
RARE_CASES, MANY_BOARDS = 1.25, 200
EXAMPLES_PER_CUT = 50  # a cut between n measurements is wrong on about 1 new one in 2n
DIFFERENT = 0.01  # two fits that differ on more of the likely inputs cannot both be 99.5% right
UNAMBIGUOUS = 300  # examples would have shown such a difference 19 times in 20
GRID_EDITS = 40  # of a concept that makes grids, each of which is dear to run
CROSSINGS, EQUAL_FITS = 3000, 12  # enough to measure 1%, and few enough to take milliseconds

# Cuts fitted to the labels
CUT_DEPTH = 6  # of the splits: a list of rules seldom needs a cut from further down
CUT_PARTS = 12  # the largest of a level

# Tables
LEAST_ROWS = 50  # to tell a rule from noise
MOST_ROWS = 3000  # from which rules are made; their cuts are then moved to suit all the rows
CONCEPT_SHARE = 0.8  # of its bits that count, as so many concepts are alike (Quinlan, 1993)
ROUGH_ROUNDS = 2  # before a near concept is accepted for measurements: later tests fit the noise

# Labels that are not truth values
MOST_NAMES = 60  # of classes that get cuts and a rule of their own; a list is a term as deep
MOST_CLASSES = 12  # more whole numbers than this are quantities
SMALL_NUMBERS = (1, 2, 3)  # that a formula may use
SOURCE_SHARE = 4  # a formula is found whole or not at all, while tests can be combined
MOST_TESTS = 30_000  # the smallest; each step of covering scans them
ROW_BEAM = 6  # at first: enough for every order of three classes
BEAM_RULES = 24  # shared among the classes, since each makes the list a rule longer
CONJUNCTS = 3  # in one rule; a table has one more, since a box on two columns has four sides
STEMS, PARTNERS_PER_WIDTH = 4, 150  # conditions that are grown, and tests that they may gain
STANDING = 2  # further rounds for a fit that is large or in doubt
LARGEST_MASK, LARGEST_IMAGE = 3, 4  # in one bank; larger ones are reached through an image
MAP_COST = 8  # maps are unpacked cell by cell, and there are far more ways to combine masks
IMAGES, JOINT_IMAGES = 2, 6  # made inputs in their turn: singly, and together
IMAGE_PRICE, STAGE_SHARE = 0.1, 1 / 4  # of an image's operators; of the allowance, for each
GRID_BITS = 45  # the most that one grid vouches for, since its cells are not independent

# Counts of tests
TALLY_ROUND, TALLIED_TESTS = 1, 150  # once small lists of rules have failed; the smallest tests
LONGEST_TALLY, TALLY_BEAM = 8, 100  # wide, since a part of the right set says little
TALLY_IMPURITY = 0.4  # of the labels' own: a count that leaves more explains nothing
