"""The box as the graph learner sees it: its actions are letters, and what they write is sensed."""

import random
from dataclasses import replace

from ..diversity.result import INPUT
from ..probe import Probe
from ..register_machine import Constant, RegisterMachine, Transition
from ..trace import RESET
from .alphabet import Alphabet


class Digest:
    """It has a trace of its own, which leaves out the queries and has a RESET for each anchor.

    The first sensors are the families' inputs. Each is read just before its letter is played.
    """

    def __init__(self, probe: Probe, alphabet: Alphabet, rng: random.Random) -> None:
        self._probe, self._alphabet, self._rng = probe, alphabet, rng
        whole, self._inputs = probe.trace, len(alphabet.families)
        letters = tuple(whole.actions[members[0]] for members in alphabet.members)
        sensors = (*letters[: self._inputs], *whole.sensors)
        self.trace = replace(whole, actions=letters, sensors=sensors, moves=[], readings=[{}])
        self.end = -1  # by the whole trace

    @property
    def moves(self) -> int:
        return self._probe.moves

    def act(self, action: int) -> None:
        self._probe.act(move := self._rng.choice(self._alphabet.members[action]))
        self._add(move)

    def sense(self, sensor: int) -> int:
        number = self.trace.readings[-1][sensor] = self._probe.sense(sensor - self._inputs)
        return number

    def take(self, anchor: int, time: int) -> None:
        """Copies the run between those two times of the whole trace, or what is new of it."""
        whole = self._probe.trace
        if not anchor <= self.end <= time:
            self.trace.add_move(RESET)
            self.end = anchor
        for move in whole.moves[self.end : time]:
            self._add(move)
            seen = whole.readings[self.end].items()
            self.trace.readings[-1] = {sensor + self._inputs: value for sensor, value in seen}

    def spelt(self, machine: RegisterMachine) -> RegisterMachine:
        """A machine over letters, as one over the box's actions."""
        alphabet, whole = self._alphabet, self._probe.trace

        def by(action: int, row: tuple[Transition, ...]) -> Transition:
            target, sources = row[alphabet.letter[action]]
            if action not in alphabet.written:
                return Transition(target, sources)
            value = Constant(whole.values[alphabet.written[action]])
            return Transition(target, tuple(value if s == INPUT else s for s in sources))

        actions = range(len(whole.actions))
        rows = tuple(tuple(by(action, row) for action in actions) for row in machine.transitions)
        return replace(machine, actions=whole.actions, transitions=rows).canonical_form()

    def _add(self, move: int) -> None:
        if (letter := self._alphabet.letter[move]) < self._inputs:
            self.trace.readings[-1][letter] = self._alphabet.written[move]
        self.trace.add_move(letter)
        self.end += 1
