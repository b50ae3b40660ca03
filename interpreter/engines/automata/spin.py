"""Chance without a reset, as in the `spin` of Rivest and Schapire's open problem.

The actions that prove deterministic are learned as usual. Each other action is then tried many
times; the readings that follow show which short word of the first kind it did this time.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from itertools import islice
from math import log, pi, sqrt

import numpy as np

from ...core.dynamics import State
from ...core.environment import Environment
from ...core.graphs import routes
from .learner import DeadEndError
from .mixture import Mixture, Words
from .model import Model
from .probe import Probe
from .protocol import Machine, Output

_ROUNDS = 300  # of a word, to see whether its readings fall into a cycle
_BASE_MOVES = 200_000  # for one try at the deterministic actions
_MOST_WORDS = 200
_PATIENCE = 300  # moves, to find where an action led
_FIRST_TRIALS = 200
_TOLERANCE = 0.015  # of the chances of one action's words, in total variation
_NO_CHANCE = "No chance showed from where the box now stands. A reset may lead to more states."

Learn = Callable[[Environment, int], Model]  # a deterministic box, within so many moves
_Word = tuple[str, ...]
_Trial = tuple[State, frozenset[int]]  # where it began, and the words that explain it


class _Part:
    """Some of the box's actions, by way of the probe."""

    def __init__(self, probe: Probe, actions: Sequence[str]) -> None:
        self._probe, self.actions, self.sensors = probe, actions, probe.trace.sensors

    def act(self, action: str, /) -> None:
        self._probe.act(self._probe.trace.actions.index(action))

    def sense(self, sensor: str, /) -> Hashable:
        return self._probe.trace.values[self._probe.sense(self.sensors.index(sensor))]

    def after(self, action: str) -> Output:
        self.act(action)
        return tuple(map(self.sense, self.sensors))


def learn_spin(probe: Probe, rng: random.Random, tolerance: float | None, learn: Learn) -> Model:
    """Raises DeadEndError if the box is not of this form."""
    model = _base(probe, learn)
    actions, base = probe.trace.actions, model.machine.at(model.state)
    trials = _Trials(_Part(probe, actions), base, rng)
    choices: dict[str, Words] = {}
    errors = []
    for action in (action for action in actions if action not in base.actions):
        choices[action], error = trials.choices(action, tolerance or _TOLERANCE)
        errors.append(error)
    machine = Mixture(actions, base.sensors, base, choices, trials.state)
    return Model(
        *(machine if choices else base, model.stop, "chance", probe.moves, probe.senses),
        note="\n".join(machine.described()) or _NO_CHANCE,
        error=sum(errors) / len(actions),
    )


def _base(probe: Probe, learn: Learn) -> Model:
    """Chance can hide while an action is repeated alone, so one more may have to be left out."""
    box = _Part(probe, probe.trace.actions)
    steady = [action for action in box.actions if _cycles(box, action)]
    for actions in filter(None, [steady, *([a for a in steady if a != odd] for odd in steady)]):
        probe.check_budget()
        model = learn(_Part(probe, actions), min(_BASE_MOVES, probe.moves_left))
        if model.stop == "interrupted":
            raise KeyboardInterrupt
        if model.stop == "converged":
            return model
    raise DeadEndError("nondeterministic", "No set of its actions proved deterministic.")


def _cycles(box: _Part, action: str) -> bool:
    late = [box.after(action) for _ in range(_ROUNDS)][_ROUNDS // 3 :]
    return any(late[period:] == late[:-period] for period in range(1, len(late) // 2))


class _Trials:
    def __init__(self, box: _Part, base: Machine, rng: random.Random) -> None:
        self._box, self._base, self._rng, self.state = box, base, rng, base.state
        self._words = self._short_words()

    def choices(self, action: str, tolerance: float) -> tuple[Words, float]:
        """The chance of each word, and the error that is to be expected in them."""
        trials: list[_Trial] = []
        while True:
            more = max(_FIRST_TRIALS, len(trials) // 2)
            trials += [self._trial(action) for _ in range(more)]
            chances = _likeliest(Counter(words for _, words in trials))
            if _depends_on_state(trials, chances, self._base):
                raise DeadEndError(
                    "nondeterministic", f"The chances of {action} depend on the state."
                )
            error = sum(sqrt(p * (1 - p) / (2 * pi * len(trials))) for p in chances.values())
            if error <= tolerance:
                return {self._words[number]: chances[number] for number in sorted(chances)}, error

    def _short_words(self) -> list[_Word]:
        """One for each effect, as some states far apart show it."""
        base, states = self._base, [self.state]
        for _ in range(30):
            states.append(reduce(base.step, self._rng.choices(base.actions, k=15), states[-1]))

        def exits(these: tuple[State, ...]) -> Iterator[tuple[str, tuple[State, ...]]]:
            return ((a, tuple(base.step(state, a) for state in these)) for a in base.actions)

        return [tuple(word) for _, word in islice(routes(tuple(states), exits), _MOST_WORDS)]

    def _trial(self, action: str) -> _Trial:
        """Do the action, and then others until just one state fits the readings."""
        base, began = self._base, self.state
        reached: dict[_Word, State] = {}
        possible: dict[State, list[int]] = defaultdict(list)
        for number, word in enumerate(self._words):
            reached[word] = base.step(reached[word[:-1]], word[-1]) if word else began
            possible[reached[word]].append(number)
        reading = self._box.after(action)
        for _ in range(_PATIENCE):
            possible = {s: words for s, words in possible.items() if base.output(s) == reading}
            if len(possible) == 1:
                ((self.state, words),) = possible.items()
                return began, frozenset(words)
            if not possible:
                break
            move = self._rng.choice(base.actions)
            reading, earlier, possible = self._box.after(move), possible, defaultdict(list)
            for state, words in earlier.items():
                possible[base.step(state, move)] += words
        raise DeadEndError(
            "nondeterministic", f"What {action} does is no short word of the other actions."
        )


def _likeliest(explained: Counter[frozenset[int]]) -> dict[int, float]:
    """Expectation maximisation, over the few words that a greedy cover of the trials needs."""
    words, left = [], dict(explained)
    while left:
        tally = Counter[int]()
        for each, count in left.items():
            tally.update(dict.fromkeys(each, count))
        words.append(min(tally, key=lambda word: (-tally[word], word)))
        left = {each: count for each, count in left.items() if words[-1] not in each}
    fits = np.array([[word in each for word in words] for each in explained], float)
    shares, chances = np.array([*explained.values()]) / explained.total(), np.ones(len(words))
    for _ in range(200):
        chances = chances * ((shares / (fits @ chances)) @ fits)
    return {word: min(1.0, p) for word, p in zip(words, chances.tolist(), strict=True) if p > 1e-9}


def _depends_on_state(trials: list[_Trial], chances: dict[int, float], base: Machine) -> bool:
    """Whether the node where a trial began, or one of its tests, tells of the word chosen."""
    tables: dict[int, Counter[tuple[Hashable, int]]] = defaultdict(Counter)
    for state, words in trials:
        if len(chosen := words & chances.keys()) == 1:
            for feature, value in enumerate((base.node(state), *base.results(state))):
                tables[feature][value, min(chosen)] += 1
    return any(map(_are_dependent, tables.values()))


def _are_dependent(table: Counter[tuple[Hashable, int]]) -> bool:
    """A G-test, with a wide margin since many are made."""
    rows, columns = Counter[Hashable](), Counter[int]()
    for (value, word), count in table.items():
        rows[value] += count
        columns[word] += count
    total, freedom = rows.total(), (len(rows) - 1) * (len(columns) - 1)
    g = 2 * sum(n * log(n * total / rows[v] / columns[w]) for (v, w), n in table.items())
    return g > 1.5 * freedom + 6 * sqrt(2 * freedom) + 20
