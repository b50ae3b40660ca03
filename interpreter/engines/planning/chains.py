"""What a fixed policy is worth: the expected total of a Markov chain that ends.

States with few neighbours are eliminated, many at a time, with no subtraction to lose precision
(Grassmann, Taksar and Heyman 1985). That solves a corridor outright. What is left is solved as a
matrix if it is small, or else by BiCGSTAB (van der Vorst 1992), and its residual is checked.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Ints
from .process import Floats, spans

Work = Callable[[int], None]  # is told how many entries were handled, and may raise

_LEAST_SHARE = 1 / 24  # of the states, that a round must eliminate to be worth its sorting
_MOST_FILL = 1.5  # times the transitions at first
_MOST_TO_INVERT = 600  # states
_SORTING = 12  # a round costs about as much as so many products
_STRIDE = (
    7  # steps of the chain in one of BiCGSTAB; 1 failed on a drifting field, and 15 was slower
)
_RESTARTS, _PATIENCE = 4, 4  # of BiCGSTAB; its steps, for each root of the number of states
_ULP, _TINY = np.finfo(float).eps, 1e-290


class Chain(NamedTuple):
    """Transitions lie in the order of their sources. With the `exits`, a state's sum to 1."""

    sources: Ints
    targets: Ints
    chances: Floats
    exits: Floats  # the chance that it ends
    gains: Floats

    def ahead(self, values: Floats) -> Floats:
        """The mean value after a step."""
        terms = self.chances * values.take(self.targets)
        return np.bincount(self.sources, terms, len(values)).astype(float, copy=False)

    def without_stays(self) -> "Chain":
        """A step lasts until the state changes."""
        moves = self.sources != self.targets
        sources, targets, chances = (each[moves] for each in self[:3])
        leaving = np.maximum(self.exits + np.bincount(sources, chances, len(self.exits)), _TINY)
        return Chain(
            sources, targets, chances / leaving[sources], self.exits / leaving, self.gains / leaving
        )


@np.errstate(all="ignore")
def totals(chain: Chain, guess: Floats, work: Work) -> tuple[Floats, float] | None:
    """A lower bound for each state, and how far short it may fall. None if none was found."""
    rng, room = np.random.default_rng(0), _MOST_FILL * len(chain.chances)
    chain, rounds = chain.without_stays(), []
    while len(guess):
        work(_SORTING * len(chain.chances))
        gone, added = _cheap_to_eliminate(chain, rng)
        if gone.mean() < _LEAST_SHARE or len(chain.chances) > room or added > room:
            break
        own = gone[chain.sources]
        rounds.append((gone, chain._replace(**{n: getattr(chain, n)[own] for n in _TRANSITIONS})))
        chain, guess = _without(chain, gone).without_stays(), guess[~gone]
    found = _checked(chain, guess, work) if len(guess) else (guess, 0.0)
    if found is None:
        return None
    values, doubt = found
    for gone, steps in reversed(rounds):
        known = np.zeros(len(gone))
        known[~gone] = values
        values = np.where(gone, steps.gains + steps.ahead(known), known)
    return values, doubt


_TRANSITIONS = Chain._fields[:3]


def _cheap_to_eliminate(chain: Chain, rng: np.random.Generator) -> tuple[Bools, int]:
    """The states that add fewer transitions than any neighbour would, and how many they add."""
    count, (sources, targets) = len(chain.exits), chain[:2]
    added = np.bincount(sources, minlength=count) * np.bincount(targets, minlength=count)
    rank, chosen = added * (1 + rng.random(count)) + rng.random(count), np.ones(count, np.bool_)
    chosen[np.where(rank[sources] > rank[targets], sources, targets)] = False
    return chosen, int(added[chosen].sum())


def _without(chain: Chain, gone: Bools) -> Chain:
    """Each transition into one of those states, no two of them neighbours, goes straight on."""
    sources, targets, chances, exits, gains = chain
    into, kept = gone[targets], ~gone[sources] & ~gone[targets]
    bounds = np.searchsorted(sources, np.arange(len(gone) + 1))
    onward, counts = spans(bounds, targets[into]), np.diff(bounds)[targets[into]]
    numbers, left = np.cumsum(~gone) - 1, int(np.count_nonzero(~gone))
    froms = np.concatenate([sources[kept], sources[into].repeat(counts)])
    tos = np.concatenate([targets[kept], targets[onward]])
    odds = np.concatenate([chances[kept], chances[into].repeat(counts) * chances[onward]])
    keys = numbers[froms] * left + numbers[tos]
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    exits, gains = ((each + chain.ahead(np.where(gone, each, 0)))[~gone] for each in (exits, gains))
    merged = np.add.reduceat(odds[order], firsts)
    froms, tos = np.divmod(keys[order[firsts]], max(left, 1))
    return Chain(froms, tos, merged, exits, gains)


def _checked(chain: Chain, guess: Floats, work: Work) -> tuple[Floats, float] | None:
    """An error in each step adds up to no more than it does over the expected number of steps."""
    count, ones = len(guess), np.ones(len(guess))
    if count <= _MOST_TO_INVERT:
        matrix = np.eye(count)
        np.subtract.at(matrix, (chain.sources, chain.targets), chain.chances)
        try:
            values, steps = np.linalg.solve(matrix, np.column_stack([chain.gains, ones])).T
        except np.linalg.LinAlgError:
            return None
        work(count**3 // 100)
    else:
        steps = _solved(chain, ones, ones, 0.1, work)
    least = (steps - chain.ahead(steps)).min() - _ULP * steps.max()
    if not (least > 0 and steps.min() > 0):
        return None
    if count > _MOST_TO_INVERT:
        values = _solved(chain, chain.gains, guess, 0, work)
    slip = np.abs(chain.gains + chain.ahead(values) - values).max() + _ULP * np.abs(values).max()
    return values - slip / least * steps, 2 * slip / least * steps.max()


def _solved(chain: Chain, gains: Floats, values: Floats, enough: float, work: Work) -> Floats:
    """Each restart mends the true residual, from which the one that BiCGSTAB keeps has drifted.

    It is given several steps of the chain as one, since it is erratic where a chain has a drift.
    """

    def steps(vector: Floats) -> list[Floats]:
        work(_STRIDE * len(chain.chances) // 2)
        return list(accumulate(range(_STRIDE), lambda last, _: chain.ahead(last), initial=vector))

    best, least = values, np.inf
    for restart in range(_RESTARTS + 1):
        residual = gains + chain.ahead(values) - values
        size, wanted = np.abs(residual).max(), max(enough, 4 * _ULP * np.abs(values).max())
        if not size < least:
            break
        best, least = values, size
        if size <= wanted or restart == _RESTARTS:
            break
        close = max(wanted / 2, size * 1e-10)
        values = values + sum(steps(_bicgstab(lambda v: v - steps(v)[-1], residual, close))[:-1])
    return best


def _bicgstab(image: Callable[[Floats], Floats], residual: Floats, enough: float) -> Floats:
    shadow, direction = np.random.default_rng(0).random(len(residual)), residual
    solution, rho = np.zeros_like(residual), shadow @ residual
    for _ in range(_PATIENCE * int(len(residual) ** 0.5)):
        along = image(direction)
        alpha = rho / (shadow @ along)
        half = residual - alpha * along
        across = image(half)
        omega = (across @ half) / (across @ across + _TINY)
        solution += alpha * direction + omega * half
        residual = half - omega * across
        if not np.abs(residual).max() > enough:
            break
        old, rho = rho, shadow @ residual
        direction = residual + rho / old * alpha / omega * (direction - omega * along)
    return solution
