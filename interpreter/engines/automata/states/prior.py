"""An earlier model of the box, as a guide to sifting (adaptive learning; Groce and others, 2002).

Nothing in it is taken on trust. It lends its discrimination tree, with every leaf still vacant, so
each transition is tested once and its states need no counterexamples to be found again.
"""

from __future__ import annotations

from collections.abc import Iterator

from ....core.errors import InputError
from ....core.graphs import routes
from ..machine import StateMachine
from ..minimisation import minimise
from ..protocol import UNKNOWN
from ..trace import Trace, Word
from .record import BLIND, Response


class Prior:
    """State 0 is the start. A transition that the old model lacks stays put, with no output."""

    def __init__(self, machine: StateMachine, trace: Trace) -> None:
        if {*machine.sensors} != {*trace.sensors}:
            names = ", ".join(machine.sensors)
            raise InputError(f"start_from has the sensors {names}, which are not the box's")
        order = [machine.sensors.index(sensor) for sensor in trace.sensors]
        start = machine.start or machine.state
        states = machine.listed(machine.nodes(start))
        number = {state.node: index for index, state in enumerate(states)}
        targets = [[index] * len(trace.actions) for index in range(len(states))]
        outputs = [[BLIND] * len(trace.actions) for _ in states]
        known = [(move, name) for move, name in enumerate(trace.actions) if name in machine.actions]
        for index, state in enumerate(states):
            for move, name in known:
                if UNKNOWN not in (after := machine.step(state, name)).output:
                    readings = (trace.number(s, after.output[old]) for s, old in enumerate(order))
                    targets[index][move] = number[after.node]
                    outputs[index][move] = trace.output(tuple(readings))
        (self.targets, self.outputs, self._tests), _ = minimise(targets, outputs)
        self._access = dict(routes(0, lambda state: enumerate(self.targets[state])))

    @property
    def states(self) -> list[int]:
        return list(self._access)

    def run(self, state: int, word: Word) -> tuple[int, Response]:
        response = []
        for move in word:
            response.append(self.outputs[state][move])
            state = self.targets[state][move]
        return state, tuple(response)

    def split(self, states: list[int], made: Word) -> tuple[Word, dict[Response, list[int]]]:
        """A word that parts the states, and the parts; best one that goes on from the last."""
        sample = states[:_SAMPLE]
        onward = [[*made, *word] for s in sample for word in self._tests[self.run(s, made)[0]]]
        afresh = [word for state in sample for word in self._tests[state]]
        for words in onward, afresh:
            splits = [(word, self._parts(states, word)) for word in _distinct(words)]
            best = min(splits, key=lambda split: _impurity(*split), default=None)
            if best and len(best[1]) > 1:
                return best
        raise AssertionError("the machine is minimal")

    def witnesses(self, state: int) -> Iterator[Word]:
        """Runs that would show the state, if the box still has it."""
        return (self._access[state] + test for test in self._tests[state])

    def _parts(self, states: list[int], word: Word) -> dict[Response, list[int]]:
        parts: dict[Response, list[int]] = {}
        for state in states:
            parts.setdefault(self.run(state, word)[1], []).append(state)
        return parts


_SAMPLE = 8  # states whose separating words are tried, which bounds the time on large machines


def _distinct(words: list[Word]) -> list[Word]:
    return [list(word) for word in dict.fromkeys(map(tuple, words))]


def _impurity(word: Word, parts: dict[Response, list[int]]) -> tuple[int, int]:
    return sum(len(part) ** 2 for part in parts.values()), len(word)
