"""How many moves the tests get, and how the kinds of test share them.

The benchmarks count the wrong models that a smaller allowance lets through.
"""

from typing import NamedTuple

from .suite import Suite

MOST_FOR_REPEATS = 600_000  # all of them, on 57 states and 12 actions
MOST_FOR_SEQUENCES = 330_000  # a code of 3 digits between two presses of enter, on 12 keys
LONGEST_SEQUENCE = 5
FEWEST_SEQUENCES = 5_000
SEQUENCES_IF_SILENT = 50_000  # a box whose readings never change is most likely a lock
MOST_FOR_ARMED_REPEATS = 200_000
MOST_FOR_LAPS = 100_000
MOST_FOR_TRANSPLANTS = 150_000
MOST_FOR_CODES = 300_000
WALKS_PER_TRANSITION, FEWEST_WALKS, MOST_WALKS = 300, 8_000, 250_000  # moves
LONGER_REPEATS = 5_000
MARGIN = 1.1  # costs are only estimated
MOST_LEAD = 20  # however short the allowance, repeats get no more times the moves of all others


class Needs(NamedTuple):
    """Moves for each kind of test; the names are those of the suite's methods."""

    repeats: float
    sequences: float
    laps: float
    transplants: float
    armed_repeats: float
    codes: float
    random_walks: float
    longer_repeats: float


class Allowance:
    def __init__(self, suite: Suite, unfolded: bool) -> None:
        """Where one row stands for all states, it does not tell which moves are idle."""
        self._first = suite.transition_count * (suite.overhead + 1)
        self._needs = Needs(
            min(suite.cost_of_repeats(), MOST_FOR_REPEATS),
            max(_affordable_sequences(suite), _least_sequences(suite, unfolded)),
            min(2 * suite.cost_of_laps(), MOST_FOR_LAPS),
            min(suite.cost_of_transplants(), MOST_FOR_TRANSPLANTS),
            min(suite.cost_of_armed_repeats(), MOST_FOR_ARMED_REPEATS) if unfolded else 0,
            min(suite.cost_of_codes(), MOST_FOR_CODES),
            min(max(WALKS_PER_TRANSITION * suite.transition_count, FEWEST_WALKS), MOST_WALKS),
            LONGER_REPEATS,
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


def _least_sequences(suite: Suite, unfolded: bool) -> int:
    return SEQUENCES_IF_SILENT if unfolded and suite.silent else FEWEST_SEQUENCES


def _affordable_sequences(suite: Suite) -> float:
    """Each length is tested from the first state, and then from all the others."""
    total = 0
    for length in range(2, LONGEST_SEQUENCE + 1):
        for states in 1, len(suite.states) - 1:
            if total + (more := states * suite.cost_of_sequences(length)) > MOST_FOR_SEQUENCES:
                return total
            total += more
    return total
