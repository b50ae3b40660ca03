"""What the moves alone say: a control state, by which the graph's tests are indexed."""

from collections.abc import Iterable, Sequence

import numpy as np

from ....core.graphs import reverse, routes
from ..trace import RESET, Trace

Word = tuple[int, ...]


class Control:
    """An automaton that the actions alone drive. A reset leads to state 0.

    Transitions are numbered by state and then by action. The paper's worlds need just one state,
    and then a transition is an action.
    """

    def __init__(
        self, targets: Sequence[Sequence[int]], inputs: int = 0, same_start: bool = False
    ) -> None:
        self.targets = targets
        # So many first actions write a value, which the sensor of the same number shows beforehand.
        self.inputs = inputs
        self.same_start = same_start  # whether a reset also gives every test the same value
        self.states, self.actions = len(targets), len(targets[0])
        self.ends = np.ravel(targets)  # these three are by transition
        self.transitions = len(self.ends)
        self.starts, self.action = np.divmod(np.arange(self.transitions), self.actions)
        self.entries = reverse(zip(self.ends.tolist()), self.states)
        self._routes = [
            {there: tuple(route) for there, route in routes(here, lambda s: enumerate(targets[s]))}
            for here in range(self.states)
        ]
        self.distance = np.full((self.states, self.states), np.inf)
        for here, found in enumerate(self._routes):
            self.distance[here, [*found]] = [*map(len, found.values())]

    def route(self, here: int, there: int) -> Word:
        """Empty if there is none."""
        return self._routes[here].get(there, ())

    def after(self, state: int, word: Iterable[int]) -> int:
        for action in word:
            state = self.targets[state][action]
        return state

    def path(self, state: int, word: Iterable[int]) -> list[int]:
        """The transitions that the word takes."""
        transitions = []
        for action in word:
            transitions.append(state * self.actions + action)
            state = self.targets[state][action]
        return transitions

    def exits(self, state: int) -> slice:
        return slice(state * self.actions, (state + 1) * self.actions)


class Clock:
    """By time: the control state, the transition taken from it or else RESET, and the round.

    A round ends when every action has been done in it.
    """

    def __init__(self, trace: Trace, control: Control) -> None:
        self._trace, self._control = trace, control
        self._done: set[int] = set()
        self.states, self.rounds = [0], [0]
        self.transitions: list[int] = []

    def catch_up(self) -> None:
        states, rounds, done, transitions = self.states, self.rounds, self._done, self.transitions
        targets, actions = self._control.targets, self._control.actions
        state, turn = states[-1], rounds[-1]
        for move in self._trace.moves[len(transitions) :]:
            if move == RESET:
                transitions.append(RESET)
                state = 0
            else:
                transitions.append(state * actions + move)
                state = targets[state][move]
                done.add(move)
                if len(done) == actions:
                    turn += 1
                    done.clear()
            states.append(state)
            rounds.append(turn)
