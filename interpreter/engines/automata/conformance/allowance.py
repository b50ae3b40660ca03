"""How many moves the tests get, and how the kinds of test share them.

The benchmarks count the wrong models that a smaller allowance lets through.
"""

from typing import NamedTuple

from .suite import Suite

MOST_FOR_REPEATS = 600_000  # all of them, on 57 states and 12 actions
MOST_FOR_SEQUENCES = 330_000  # a code of 3 digits between two presses of enter, on 12 keys
LONGEST_SEQUENCE = 5
FEWEST_SEQUENCES = 2_500
SEQUENCES_IF_SILENT = 50_000  # a box whose readings never change is most likely a lock
PUMPINGS = 12  # times what it costs to try each lead once; most faults are then met ten times
PUMPED_WALKS = 6_000, 300_000  # moves, at least and at most
MOST_FOR_TRANSPLANTS = 150_000
MOST_FOR_CODES = 300_000
WALKS_PER_TRANSITION, RANDOM_WALKS = 200, (6_000, 200_000)  # moves
MARGIN = 1.1  # costs are only estimated
MOST_LEAD = 20  # however short the allowance, repeats get no more times the moves of all others


class Needs(NamedTuple):
    """Moves for each kind of test; the names are those of the suite's methods."""

    repeats: float
    sequences: float
    pumped_walks: float
    transplants: float
    codes: float
    random_walks: float


class Allowance:
    def __init__(self, suite: Suite, unfolded: bool) -> None:
        """Where one row stands for all states, it does not tell which moves are idle or alike."""
        self._first = suite.transition_count * (suite.overhead + 1)
        sequences = max(_affordable_sequences(suite), SEQUENCES_IF_SILENT * suite.silent)
        self._needs = Needs(
            min(suite.cost_of_repeats(), MOST_FOR_REPEATS),
            max(sequences * unfolded, FEWEST_SEQUENCES),
            _within(PUMPINGS * suite.cost_of_pumped_walks() * unfolded, *PUMPED_WALKS),
            min(suite.cost_of_transplants(), MOST_FOR_TRANSPLANTS),
            min(suite.cost_of_codes() * unfolded, MOST_FOR_CODES),
            _within(WALKS_PER_TRANSITION * suite.transition_count, *RANDOM_WALKS),
        )

    @property
    def default(self) -> int:
        return int(MARGIN * (self._first + sum(self._needs)))

    @property
    def least(self) -> int:
        """For the transitions and the repeats."""
        return int(MARGIN * (self._first + self._needs.repeats))

    def shares(self, moves: int) -> Needs:
        """In proportion to the needs, except that the repeats are paced to finish in time."""
        repeats, *others = self._needs
        lead = MARGIN * repeats / max(1.0, moves - MARGIN * repeats)
        return Needs(sum(others) * min(2 * lead, MOST_LEAD), *others)


def _within(moves: int, least: int, most: int) -> int:
    return min(max(moves, least), most)


def _affordable_sequences(suite: Suite) -> float:
    """Each length is tested from the first state, and then from all the others."""
    total = 0
    for length in range(2, LONGEST_SEQUENCE + 1):
        for states in 1, len(suite.states) - 1:
            if total + (more := states * suite.cost_of_sequences(length)) > MOST_FOR_SEQUENCES:
                return total
            total += more
    return total
