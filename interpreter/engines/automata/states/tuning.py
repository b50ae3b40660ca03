"""The state learner's tuning. `tests/benchmarks/ablation_states.py` shows what each part pays."""

# The short check. On the protocol files a wrong hypothesis holds out for 5 moves a transition on
# average, and for under 20 in nine cases of ten.
CHECK_EACH = 25  # moves for each transition
LARGE, CHECK_EACH_IF_LARGE = 30_000, 15  # past so many moves, about one test for each transition
LEAST_CHECK = 1_000  # moves; a tiny hypothesis is the likeliest to be far too small
CHECK_IF_SILENT = 20_000  # a box whose readings never change is most likely a lock
CAUTION = 4  # a box that was slow to show one state may be slower to show the next,
MOST_CAUTION = 60_000  # but large machines would then spend most of their moves here
RETRACE = 30  # moves before a reading that the machine cannot explain, which are tried again

# Sifting
TAIL_BASE = 10  # a leaf gets one more random move each time that the states grow so many times
TAIL = 600  # moves at the end of a longer counterexample, which are tried alone first
STRETCH = 3  # times its length, added to a run that tells the next two states of a count apart
DEPTH_SLACK = 4  # a tree is rebuilt once a leaf lies this far below twice the balanced depth,
GROWTH = 1.25  # and the states have grown so much, since a lock's tree cannot be balanced

# A sign in place of a reset
DEEP = 12  # moves; states that only longer words tell apart are slow to fold
DEEPER = 3  # if no sign is found, folding goes on until its words are so many times longer
ON_SIGNS = 2_000  # moves for each of the deep word's, after which no other of a kind is tried
REMEMBERED = 50_000  # moves before a sign is tried, in which it is looked for
WAYS = 2  # to a sign, which are taken from the trace
FEWEST_SIGHTINGS = 2  # what was seen once may never come again
WAIT = 128  # moves that let a timer run out, and rounds that bring a count into its cycle
ORDERS = 4  # of all actions, which are tried as words to repeat
MUTE = 16  # times as dear, in the order of trial, is a sign whose readings never vary
ROUNDS = 1, 2, 8, 32, 128  # of such a word in a sign
FIRST_SEARCH = 3_000  # moves, to get there at all; enough for a timer of a few hundred ticks
SEARCH_SHARE = 3  # and for each move of a query; a ring takes about one

# Votes
VOTED_TAIL = 40  # as TAIL; a long query seldom comes through whole
LEAD = 3  # served at every rate of glitches up to 5%, so the rate need not be known
MOST_RUNS = 500  # of one query; at 5%, one of 80 moves comes through whole once in 60

# Mending an earlier machine with no reset
AFTERMATH = 20  # moves; a changed machine that fits so many is seldom wrong about where it stands
MOST_CHANGES, MOST_MENDS = 12, 40  # transitions, and failed checks; past those, folding is quicker
MOST_WORK = 10_000_000  # moves replayed; where a count has grown, every change fits for long

# Folding
LEAST_FOLDED, FOLDED_EACH = 3_000, 40  # moves that a fresh start reads; more for each transition
SHORT_ROOT = 4  # up to this length, starting over costs less than homing in stages
MISTAKES = 30  # beyond one for each state; past that, the early guesses are not worth mending
PATIENCE = 20  # remedies for one conflict, which may otherwise undo each other for ever
LOOK_BACK = 100  # moves before a conflict that are searched for its cause; bounds the time
SLACK = 4  # moves for which two futures are compared beyond need, in the hope that they part
TRUSTED_DEPTH = 1  # how far back the road to a transition is chosen; further is seldom reached
ATTEMPTS = 4  # at getting to a transition to test it, since the map may be wrong

RECENT = 200  # moves from which an unfinished machine works out where it stands
