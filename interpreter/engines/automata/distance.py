"""How far a model is from a system that acts by chance.

The distance is the total-variation distance between their chances for the next reading, as a mean
over uniform walks of 30 moves. It is 1 from the first reading that the model takes for impossible.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import sqrt
from types import SimpleNamespace
from typing import Any, Protocol

from ...core.dynamics import Dynamics, Outcome, State
from ...core.errors import InputError
from ...core.graphs import Search
from .compare import Aligned, Origin, Standing, output_text, placed, require_same_names
from .protocol import Machine, Output
from .stochastic import Belief, Stochastic, foreseen, normalised

WALK = 30
_MOST_PAIRS = 20_000  # that are followed exactly
_LEAST = 1e-10
_SAMPLE = 200  # pairs that are followed after that

_Frozen = frozenset[tuple[State, float]]  # a belief
_Pair = tuple[_Frozen, _Frozen]
_Forecast = dict[Hashable, tuple[float, _Frozen]]  # by reading: its chance, and the belief then


class System(Protocol):
    @property
    def actions(self) -> Sequence[str]: ...

    def outcomes(self, state: State, action: str, /) -> list[Outcome]: ...


class Distance(float):
    """A number from 0 to 1."""

    exact = True  # or else the walks were too many, and were sampled

    def __str__(self) -> str:
        return f"{self:.3g}" if self.exact else f"about {self:.2g}"


class Side:
    """A system with the reading of each of its states, and what it foresees from a belief."""

    def __init__(self, system: System, read: Callable[[State], Hashable], start: Belief) -> None:
        self.actions, self.start = system.actions, _frozen(start)
        self._outcomes, self._read = cache(system.outcomes), cache(read)
        self.forecast = cache(self._forecast)

    def _forecast(self, belief: _Frozen, action: str) -> _Forecast:
        found = foreseen(self._outcomes, self._read, dict(belief), action)
        return {reading: (sum(each.values()), _frozen(each)) for reading, each in found.items()}


def side_of(machine: Machine, as_text: bool, sensors: Sequence[str]) -> Side:
    """From where it stands. Readings are text as in a DOT file, or in the order of `sensors`."""

    def read(state: State) -> Hashable:
        values = tuple(machine.read(state, s) for s in (machine.sensors if as_text else sensors))
        return output_text(machine.sensors, values) if as_text else values

    return Side(machine, read, {machine.state: 1.0})


def between(
    first: Standing, second: Standing, origin: Origin | None
) -> tuple[Origin, Aligned, Distance]:
    """By default from their starts if both have one, and else from where they stand."""
    one, other = placed(first), placed(second)
    for machine in one, other:
        if not isinstance(machine, Stochastic):
            machine.require_deterministic()
    as_text = any(getattr(model, "holds_text", False) for model in (first, second))
    require_alike(one, other, as_text, "first model", "second model")
    starts = one.start and other.start
    origin = origin or ("start" if starts else "here")
    if origin != "here":
        if origin != "start" or not starts:
            raise InputError(
                "models with chance are compared from here, or from a start that both have"
            )
        one, other = one.at(one.start), other.at(other.start)
    sides = (side_of(machine, as_text, one.sensors) for machine in (one, other))
    return (
        origin,
        Aligned(one, other, lambda machine, state: {}),
        distance(next(sides), next(sides)),
    )


def require_alike(one: Machine, other: Dynamics, as_text: bool, first: str, second: str) -> None:
    """As text, all the sensors count as one."""
    same = SimpleNamespace(actions=one.actions, sensors=other.sensors) if as_text else one
    require_same_names(same, other, first, second)


def distance(model: Side, truth: Side, tick: Callable[[], Any] = lambda: None) -> Distance:
    """The walks take their readings from `truth`."""

    @cache
    def expanded(pair: _Pair) -> tuple[float, dict[_Pair, float]]:
        """The share that the two agree on in one move, and where the move leads."""
        tick()
        shared, after = 0.0, defaultdict[_Pair, float](float)
        for action in truth.actions:
            mine = model.forecast(pair[0], action)
            for reading, (chance, belief) in truth.forecast(pair[1], action).items():
                if reading in mine:
                    shared += min(chance, mine[reading][0]) / len(truth.actions)
                    after[mine[reading][1], belief] += chance / len(truth.actions)
        return shared, after

    pairs, agreed, exact, rng = {(model.start, truth.start): 1.0}, 0.0, True, random.Random(0)
    for _ in range(WALK):
        if len(pairs) > _SAMPLE and len(pairs) + expanded.cache_info().currsize > _MOST_PAIRS:
            drawn = Counter(rng.choices([*pairs], [*pairs.values()], k=_SAMPLE))
            share = sum(pairs.values()) / _SAMPLE
            pairs, exact = {pair: count * share for pair, count in drawn.items()}, False
        following = defaultdict[_Pair, float](float)
        for pair, weight in pairs.items():
            shared, after = expanded(pair)
            agreed += weight * shared
            for each, chance in after.items():
                following[each] += weight * chance
        pairs = following
    found = Distance(max(0.0, round(1 - agreed / WALK, 10)))
    if exact and not found:  # which is not "the same" if they part on rare or longer runs
        every = Search([(model.start, truth.start)], lambda pair: enumerate(expanded(pair)[1]))
        if any(expanded(pair)[0] < 1 - 1e-9 for pair in islice(every, _MOST_PAIRS)):
            found = Distance(_LEAST)
    found.exact = exact
    return found


class Tally:
    """The distance that runs of a black box prove: a lower estimate, since it forgives luck."""

    def __init__(self, machine: Machine) -> None:
        self._model = Side(machine, machine.output, {machine.state: 1.0})
        self._seen: dict[tuple[_Frozen, str], Counter[Hashable]] = defaultdict(Counter)
        self._moves = self._lost = 0

    def add(self, run: Iterable[tuple[str, Output]]) -> _Frozen:
        """Moves and readings from where the machine stands. Gives the belief at their end."""
        belief = self._model.start
        for action, reading in run:
            self._moves += 1
            if reading in (forecast := self._model.forecast(belief, action)):
                self._seen[belief, action][reading] += 1
                belief = forecast[reading][1]
            else:
                self._lost, belief = self._lost + 1, frozenset()
        return belief

    @property
    def error(self) -> float:
        return (self._lost + sum(self._excesses())) / max(1, self._moves)

    def _excesses(self) -> Iterator[float]:
        """Readings beyond three standard deviations above what was foreseen."""
        for place, seen in self._seen.items():
            forecast = self._model.forecast(*place)
            for reading, count in seen.items():
                expected = seen.total() * (chance := forecast[reading][0])
                if count > expected + 3 * sqrt(expected * max(0.0, 1 - chance)) + 1:
                    yield count - expected


def error_note(error: float | None) -> str:
    if error is None:
        return "Its error was not measured."
    return f"Its error is about {error:.2g}: the distance from the box's chances, by fresh runs."


def _frozen(belief: Belief) -> _Frozen:
    """Rounded, so that the same belief reached in two ways is one."""
    rounded = ((state, round(chance, 12)) for state, chance in normalised(belief).items())
    return frozenset(pair for pair in rounded if pair[1])
