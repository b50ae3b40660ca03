"""The equivalence oracle: it holds a learner's finished model against the box."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from .conformance.tester import Counterexample, Tester
from .glitches import Glitch
from .graph import Test, UpdateGraph
from .learner import ChanceError
from .machine import Arrival, unfolded
from .probe import Probe
from .protocol import Machine
from .states.short_check import short_tests
from .states.tuning import CAUTION
from .trace import Trace, Word, shown

# Before a trap is declared, each action is repeated in search of the way back, as round a ring.
WAY_BACK, LEAST_WAY_BACK = 20_000, 512  # moves in all; for each action and state
MOST_LISTED = 100  # states of a trap that is known by the box's first reading
LONE = 50  # moves that fit, before a reading that is put down to a glitch
GLITCHY_CHECK = 10_000  # moves at least, to see whether the glitches fall evenly


class Oracle:
    """`check` is the allowance of one query in moves; None leaves it to the tester."""

    def __init__(
        self, probe: Probe, rng: random.Random, use_reset: bool, check: int | None
    ) -> None:
        self._probe, self._rng, self._use_reset, self._check = probe, rng, use_reset, check
        self._hypothesis: Machine | None = None
        self._tester: Tester | None = None
        self.outvoted: list[Glitch] = []
        self._longest_failure = 0

    @property
    def machine(self) -> Machine | None:
        """The model under test, standing where the box stands; None once it has failed."""
        if self._hypothesis and self._tester:
            return self._hypothesis.at(self._tester.state)
        return self._hypothesis

    @property
    def coverage(self) -> str:
        if self._check == 0 or not self._tester:
            return "only the learner's own short check"
        return str(self._tester.coverage)

    @property
    def reachable(self) -> int:
        return len(self._tester.suite.states) if self._tester else 0

    @property
    def shut_out(self) -> bool:
        """Whether the model has states that the box can no longer be brought to."""
        if not self._tester:
            return False
        return self._tester.suite.missed or self.reachable < getattr(self._hypothesis, "states", 0)

    def lacks(self, trace: Trace) -> bool:
        """Whether the box showed, before its first move, a state that the model has not.

        A box that shows its last reply has none at first. So None says nothing, and a word, which
        may be a greeting, counts only if the box has shown one other thing ever since.
        """
        machine, first = self.machine, trace.readings[0]
        if not machine or len(first) < len(trace.sensors):
            return False
        if not machine.nodes(machine.state).within(MOST_LISTED):
            return False
        rows = unfolded(machine).transitions
        arrivals = {arrival for row in rows for arrival in row if arrival}
        outputs = {arrival.output for arrival in arrivals}
        output = tuple(trace.values[first[sensor]] for sensor in sorted(first))
        shows_states = len(arrivals) == len(rows)  # as a Moore machine does
        if any(value is None or value == "" for value in output):
            return False
        if output not in outputs:
            words = any(isinstance(value, str) for value in output)
            return len(outputs) == 1 or (shows_states and not words)
        nodes = {arrival.node for arrival in arrivals if arrival.output == output}
        return shows_states and not trace.glitchy and not _begins_in(rows, nodes, trace)

    def withdraw(self) -> None:
        self._hypothesis = self._tester = None

    def excuses(self, misfits: Sequence[int]) -> bool:
        """Whether earlier readings that the model cannot explain are lone ones, and so glitches.

        Before a trap they are the first, or close together.
        """
        trace = self._probe.trace
        if any(later - time < LONE for time, later in pairwise([0, *misfits])):
            return False
        for time in misfits:
            values = [trace.values[number] for _, number in sorted(trace.readings[time].items())]
            self.outvoted.append(Glitch(trace.actions[trace.moves[time - 1]], shown(values)))
        return True

    def accepts(self, machine: Machine, lost: bool, report: Callable[[int], None]) -> bool:
        """If not, the trace ends in a counterexample. `lost`: the box was once outside the model.

        Once the box has glitched, learners leave their short check to the tester, which can vote.
        """
        glitchy = self._probe.trace.glitchy
        if self._use_reset and isinstance(machine, UpdateGraph):
            machine = self._with_start(machine)
        self._hypothesis, self._tester = machine, None
        if self._check == 0 and not (lost or glitchy):
            return True
        self._tester = tester = Tester(machine, self._probe.box, self._rng, self._use_reset)

        def run() -> Counterexample | None:
            first: Iterable[Word] = self._ways_back(tester) if lost else []
            if glitchy:
                tester.expect_glitches()
                caution = max(GLITCHY_CHECK, CAUTION * self._longest_failure)
                first = short_tests(
                    tester.suite, lambda: tester.moves - tester.votes.repeats, caution
                )
            if found := next(filter(None, map(tester.follow, first)), None):
                self._longest_failure = max(self._longest_failure, tester.moves)
            return found or tester.run(self._allowance(tester), report=lambda: report(tester.moves))

        found = self._probe.test(tester, run)
        if found and found.chance and self._use_reset:
            what = f"mostly gave {shown(found.expected)}, but too often {shown(found.actual)}"
            raise ChanceError(self._probe.trace, found.moves, what)
        if found:
            self.withdraw()
        for moves, expected, actual, _ in () if found else tester.votes.outvoted:
            self.outvoted.append(Glitch(machine.actions[moves[-1]], shown(actual), shown(expected)))
        return not found

    def follow(self, moves: Word) -> None:
        """Take in moves that others made after the test."""
        assert self._hypothesis and self._tester
        for move in moves:
            self._tester.state = self._hypothesis.step(
                self._tester.state, self._probe.trace.actions[move]
            )

    def _allowance(self, tester: Tester) -> int:
        """To fit the budget it gives up tests beyond the fault model, and no others.

        It keeps half of the budget, since a box that was slow to learn needs its check the most.
        """
        wanted = tester.allowance.default if self._check is None else self._check
        left = self._probe.moves_left - tester.moves
        half = (self._probe.moves + self._probe.moves_left) // 2
        return min(wanted, max(left, half, tester.allowance.least))

    def _ways_back(self, tester: Tester) -> Iterator[Word]:
        """One long run may undo another, so they are made in both orders."""
        suite, actions = tester.suite, [*range(len(self._probe.trace.actions))]
        runs = 2 * len(actions) * len(suite.states)
        times = min(max(LEAST_WAY_BACK, WAY_BACK // runs), self._probe.moves_left // (3 * runs))
        for action in actions + actions[::-1]:
            yield from suite.from_everywhere([action] * times)

    def _with_start(self, graph: UpdateGraph) -> UpdateGraph:
        start = tuple(self._answer(test) for test in graph.tests)
        self._probe.reset()
        return replace(graph, state=start, start=start)

    def _answer(self, test: Test) -> Hashable:
        probe, trace = self._probe, self._probe.trace
        probe.reset()
        for action in test.actions:
            probe.act(trace.actions.index(action))
        return trace.values[probe.sense(trace.sensors.index(test.sensor))]


def _begins_in(rows: Sequence[Sequence[Arrival | None]], nodes: set[int], trace: Trace) -> bool:
    """Whether the first moves could have been made from one of those nodes."""
    for move, seen in zip(trace.moves[:LONE], trace.readings[1:], strict=False):
        nodes = {
            arrival.node
            for node in nodes
            if (arrival := rows[node][move])
            and all(arrival.output[sensor] == trace.values[n] for sensor, n in seen.items())
        }
    return bool(nodes)
