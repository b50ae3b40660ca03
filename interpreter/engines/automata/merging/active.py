"""Learning a stochastic Mealy machine from a box with a reset."""

import random
from collections import Counter
from math import ceil

from ....core.budget import BudgetSpentError, Progress, Status
from ....core.stops import Limit, Stop
from ..distance import WALK, Tally, error_note
from ..long_runs import late_change
from ..model import Model
from ..probe import Probe
from ..protocol import UNKNOWN, Output
from ..stochastic import StochasticMachine
from ..trace import RESET
from . import machines, tuning
from .exploring import Explorer
from .growing import Graph
from .search import merged, trusted
from .steps import Steps

_MOVE_BYTES = 150


class ChanceLearner:
    """Rounds of exploring and merging, each with half as many moves again.

    It stops when the error is small enough; while moves are few, the states must be steady too.
    """

    def __init__(
        self, probe: Probe, rng: random.Random, tolerance: float | None, progress: Progress
    ) -> None:
        self._probe, self._rng, self._tolerance, self._progress = probe, rng, tolerance, progress
        self._actions = len(probe.trace.actions)
        self._steps, self._firsts = Steps(), Counter[int]()
        self._sizes: list[int] = []
        self._error: float | None = None
        self._recall()
        self._graph = self._merged(self._steps.like(()), None)

    def model(self) -> Model:
        stop: Stop = "converged"
        limit: Limit | None = None
        change = ""
        try:
            while not self._round():
                pass
            change = late_change(self._probe, self._machine(), self._rng)
            stop = "exhausted" if change else stop
        except BudgetSpentError as spent:
            stop, limit = "budget", spent.limit
        except KeyboardInterrupt:
            stop = "interrupted"
        probe, machine = self._probe, self._machine()
        if stop != "interrupted" and probe.trace.now:
            probe.reset(owed=True)
        cost = probe.moves, probe.senses, len(self._steps.starts)
        error, note = self._error, f"{change} {error_note(self._error)}".strip()
        return Model(
            machine, stop, "chance", *cost, note, resets=probe.resets, limit=limit, error=error
        )

    def _round(self) -> bool:
        """Whether the model is good enough. The runs that measure it are learned from too."""
        self._probe.check_budget(self._probe.moves * _MOVE_BYTES)
        explorer, moves = Explorer(self._graph, self._actions, self._rng), len(self._steps.symbols)
        late, recent = moves > tuning.MANY_MOVES, self._sizes[-3:]
        steady = len(recent) == 3 and max(recent) - min(recent) <= max(recent) * tuning.DRIFT
        wanted = self._tolerance or (tuning.COARSE if late else tuning.FINE)
        goal, expected = max(tuning.FIRST_MOVES, moves * 3 // 2), explorer.expected_error()
        may_end = (steady or late) and expected <= wanted * 3 / 4
        try:
            if moves:
                walks = max(goal / tuning.MEASURED / WALK, may_end / wanted)
                self._error = min(1.0, expected + self._fresh_error(ceil(walks)))
                if may_end and self._error <= wanted:
                    return True
            while len(self._steps.symbols) < goal:
                self._begin()
                self._steps.add(explorer.session(self._move))
        finally:
            self._graph = self._merged(self._steps, self._graph)
            self._sizes.append(len(self._graph.states))
        return False

    def _fresh_error(self, walks: int) -> float:
        """What uniform walks show the model to have wrong, beyond the luck of its counts.

        A walk that loses the model is rare and costs about half its moves, so half of one more
        is counted than were seen (Jeffreys' prior).
        """
        tally = Tally(self._machine())
        for _ in range(walks):
            self._begin()
            word = self._rng.choices(range(self._actions), k=WALK)
            pairs = list(zip(word, self._probe.run(word), strict=True))
            self._steps.add(map(self._steps.symbol, pairs))
            tally.add((self._probe.trace.actions[a], self._shown(output)) for a, output in pairs)
        return tally.error + 1 / (4 * walks)

    def _merged(self, steps: Steps, earlier: Graph | None) -> Graph:
        def go_on(states: int) -> bool:
            return self._probe.moves_left <= 0 or self._probe.budget_left > 0

        graph = merged(steps, tuning.LOOSE, self._rng, go_on, trusted(earlier) if earlier else {})
        return earlier if earlier and not graph.whole else graph

    def _begin(self) -> None:
        probe = self._probe
        self._firsts.update(probe.run([RESET]))
        if len(self._steps.starts) % 20 == 0:
            size = len(self._graph.states)
            self._progress(Status(probe.moves, "moves", size, "states", probe.budget_left))

    def _move(self, action: int) -> int:
        return self._steps.symbol((action, self._probe.run((action,))[0]))

    def _recall(self) -> None:
        """The sessions of an earlier run, each as far as every sensor was read."""
        trace, sessions = self._probe.trace, list[list[int]]()
        session: list[int] = []
        for move, readings in zip(trace.moves, trace.readings[1:], strict=True):
            if move == RESET:
                sessions.append(session := [])
            elif len(readings) < len(trace.sensors):
                session = []
            else:
                output = trace.output(tuple(value for _, value in sorted(readings.items())))
                session.append(self._steps.symbol((move, output)))
        for each in sessions:
            self._steps.add(each)

    def _shown(self, output: int) -> Output:
        trace = self._probe.trace
        return tuple(trace.values[number] for number in trace.outputs[output])

    def _machine(self) -> StochasticMachine:
        trace = self._probe.trace
        outputs = [*map(self._shown, range(len(trace.outputs)))]
        first = outputs[min(self._firsts)] if len(self._firsts) == 1 else None
        unknown = (UNKNOWN,) * len(trace.sensors)
        names = machines.Names(trace.actions, trace.sensors, outputs, first or unknown)
        return machines.stochastic(self._graph, names)
