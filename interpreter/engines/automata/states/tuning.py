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

HELD = 300  # moves
DEEP = 12  # moves; states that only longer words tell apart are slow to fold
RECENT = 200  # moves from which an unfinished machine works out where it stands
