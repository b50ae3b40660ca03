"""Running the tests on a box, beside the model."""

import itertools
import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, cast

from ....core.budget import BudgetSpentError
from ....core.dynamics import State
from ....core.environment import Environment, Resettable
from ..graph import UNKNOWN
from ..model import Machine
from ..trace import RESET, Word
from .allowance import Allowance
from .control import control_of
from .coverage import Coverage
from .suite import Suite, Tests
from .voting import MOST_LEAD, UNLIKELY, Dispute, Step, Votes

MOST_WRONG, FEWEST_ALIKE = 0.01, 12  # with no reset: the rate of wrong readings that is borne
RETRIED, RETRIES = 150, 7  # with no reset: the moves before a surprise, and how often
MOST_LOST = 0.05  # with a reset: the rate of lost inputs that is borne
PASSES = 4  # over the transitions of a box that glitches
CLOSER_LOOK = 500_000  # moves, at most
MOST_REPEATS = 2  # times the allowance
LEAD_UP = 2_000  # moves before a failed test; the readings of earlier ones only slow a learner

Output = tuple[Hashable, ...]


class Counterexample(NamedTuple):
    """The box read `actual` after the moves: all since the last reset, which is the first."""

    moves: Word
    expected: Output
    actual: Output
    test: int = 0  # how many of the last moves were those of the test that failed
    chance: bool = False  # it does so only now and then, but too often for a glitch


class Tester:
    """Tests a machine, whose `state` is where the box stands. With `use_reset` it needs a `start`.

    A reset counts as a move. `state` and the counts stay true however a run ends.
    """

    def __init__(
        self, machine: Machine, box: Environment, rng: random.Random, use_reset: bool = False
    ) -> None:
        self._machine, self._box = machine, box
        self._start = machine.start if use_reset else None
        self.state = machine.state
        self.moves = self.resets = 0
        self.most_moves: float = math.inf  # past either limit, BudgetSpentError is raised
        self.deadline = math.inf  # by time.monotonic
        self._history: Word = []  # the moves since the last reset
        self._surprises: dict[int, Output] = {}  # by their place in it
        origin = machine.state if self._start is None else self._start
        self._control = control = control_of(machine, origin)
        # Where one row stands for all states, only a long walk gets to see many of them.
        self._resets_once = self._start is not None and not control.unfolded
        start = None if self._start is None or self._resets_once else control.place(origin)
        self.suite = Suite(control.table, start, lambda: control.place(self.state), rng)
        self.allowance = Allowance(self.suite, control.unfolded)
        self.votes, self._voting = Votes(self._steps, self._by_loss), False

    @property
    def coverage(self) -> Coverage:
        suite = self.suite
        return Coverage(
            len(suite.states) if self._control.unfolded else None,
            suite.transition_count,
            len(suite.covered),
            suite.repeated / suite.repeat_tests,
            suite.length,
            len(self.votes.outvoted),
        )

    def run(
        self, allowance: int, whole: bool = False, report: Callable[[], None] = lambda: None
    ) -> Counterexample | None:
        """Test for so many moves. With `whole`, finish the HSI method whatever that takes.

        A learner has no need of that, since it has identified every target already.
        """
        suite, began, repeats = self.suite, self.moves, self.votes.repeats

        def left() -> int:
            """Moves that go on glitches do not count, up to a point."""
            free = min(self.votes.repeats - repeats, MOST_REPEATS * allowance)
            return allowance + free - (self.moves - began)

        # A glitch can hide a fault as well as fake one.
        again = (suite.transitions(whole) for _ in range(PASSES - 1) if self._voting)
        first = [[RESET]] * self._resets_once, suite.transitions(whole)
        for test in itertools.chain(*first, itertools.chain.from_iterable(again)):
            if found := self.follow(test if whole else test[: left()]):
                return found
            report()
            if left() <= 0 and not whole:
                break
        shares = self.allowance.shares(left())._asdict()
        kinds = {getattr(suite, kind)(): share for kind, share in shares.items() if share}
        for test in _in_turns(kinds) if left() > 0 else ():
            if found := self.follow(test[: left()]):
                return found
            report()
            if left() <= 0:
                break
        return self._look_closer()

    def _look_closer(self) -> Counterexample | None:
        """Test on, while what was outvoted might yet prove to be chance."""
        tests, end = self.suite.random_walks(), self.moves + CLOSER_LOOK
        while self.moves < end and self.votes.ledger.uneven:
            if found := next(filter(None, map(self.follow, itertools.islice(tests, 500))), None):
                return found
        return None

    def expect_glitches(self) -> None:
        self._voting, self.suite.afresh, self.suite.pumps = (
            True,
            1,
            1,
        )  # long tests seldom get through

    def follow(self, word: Word) -> Counterexample | None:
        """Make the moves on the box and on the model. With a reset, a glitch is outvoted."""
        if self._voting and (self._start is None or self._resets_once):
            return self._without_going_back(word)
        if self._voting and len(word) > 1 and word[0] == RESET:
            dispute = self.votes.settle(word)
            return dispute and Counterexample(*dispute[:3], len(dispute.moves), dispute.chance)
        found = self._until_surprised(word)
        if not found or self._start is None or self._resets_once or found.moves[0] != RESET:
            return found
        times = 1 if self._by_loss(found.moves, found.actual) < UNLIKELY else MOST_LEAD
        same = found._replace(test=len(found.moves))
        if all(self._until_surprised(found.moves) == same for _ in range(times)):
            return found
        self.expect_glitches()
        self.votes.outvoted.append(Dispute(*found[:3]))
        return self.follow(found.moves)

    def _without_going_back(self, word: Word) -> Counterexample | None:
        """With no reset, a surprise counts if the test gives it again from the same state."""
        origin, done = self._control.place(self.state), 0
        while True:
            before = self.moves
            if not (found := self._until_surprised(word[done:])):
                return None
            done += self.moves - before
            cut = max(0, done - RETRIED)
            for _ in range(RETRIES):  # each may meet a glitch of its own
                route = self.suite.route_to(self.suite.after(origin, word[:cut]))
                if route is None or self._too_often(found):
                    return found
                if not (again := self._until_surprised(route + word[cut:done])):
                    break
            else:
                return again
            self.votes.outvoted.append(Dispute(found.moves[-1:], *found[1:3]))

    def _too_often(self, found: Counterexample) -> bool:
        """Whether this surprise is far commoner than glitches that fall anywhere would make it."""
        kinds = Counter((each.moves[-1], *each[1:3]) for each in self.votes.outvoted)
        same, total = kinds[found.moves[-1], *found[1:3]], kinds.total()
        one_kind = len(self._machine.actions) > 1 and same >= FEWEST_ALIKE and same > 0.9 * total
        return one_kind or total > FEWEST_ALIKE + MOST_WRONG * self.moves

    def _steps(self, word: Word) -> Iterator[Step]:
        for move in word:
            transition = self._control.place(self.state), move
            found = self._until_surprised([move])
            expected = self._machine.output(self.state)
            yield Step(transition, expected, found.actual if found else expected)

    def _by_loss(self, word: Word, actual: Output, derailed: bool = False) -> float:
        """The forward algorithm, over runs that were right until the last, or `derailed` too."""
        machine, ledger, state = self._machine, self.votes.ledger, self._start
        odds, rate = {state: 1.0}, min(MOST_LOST, ledger.most_rate())
        for action in (machine.actions[move] for move in word[1:]):
            before, after = machine.output(state), defaultdict[State, float](float)
            for each, weight in odds.items():
                if derailed or ledger.hides(before) or _may_be(machine.output(each), before):
                    after[machine.step(each, action)] += weight
                    after[each] += weight * rate
            state, odds = machine.step(state, action), after
        return sum(weight for each, weight in odds.items() if _may_be(machine.output(each), actual))

    def _until_surprised(self, word: Word) -> Counterexample | None:
        machine, history, state = self._machine, self._history, self.state
        actions, sensors, step, output = (
            machine.actions,
            machine.sensors,
            machine.step,
            machine.output,
        )
        act, sense, alone = self._box.act, self._box.sense, len(sensors) == 1
        deadline, left = self.deadline < math.inf and self.deadline, self.most_moves - self.moves
        began = self.moves - len(history)
        try:
            for move in word if len(word) <= left else word[: max(0, int(left))]:
                if deadline and time.monotonic() >= deadline:
                    raise BudgetSpentError("time")
                if move == RESET:
                    made, state = len(history), self._reset()
                    began += made
                else:
                    act(action := actions[move])
                    state = step(state, action)
                history.append(move)
                actual = (sense(sensors[0]),) if alone else (*map(sense, sensors),)
                if output(state) != actual and not (
                    move == RESET and _may_be(output(state), actual)
                ):
                    self._surprises[len(history) - 1] = actual
                    return Counterexample(history.copy(), output(state), actual, len(word))
        finally:
            self.state, self.moves = state, began + len(history)
        if len(word) > left:
            raise BudgetSpentError("moves")
        return None

    def observed(self, found: Counterexample) -> Iterator[tuple[int, Output]]:
        """Each move of a counterexample, with what the box showed after it near the end."""
        machine, state = self._machine, self._machine.state
        surprises = self._surprises if self._start is None else {}  # else they were outvoted
        first = len(found.moves) - found.test - LEAD_UP
        for number, move in enumerate(found.moves[:-1]):
            state = self._start if move == RESET else machine.step(state, machine.actions[move])
            shown = surprises.get(number) or machine.output(state)
            yield move, shown if number >= first else ()
        yield found.moves[-1], found.actual

    def _reset(self) -> State:
        cast(Resettable, self._box).reset()
        self.resets += 1
        self._history.clear()
        self._surprises.clear()
        return self._start


def _may_be(expected: Output, actual: Output) -> bool:
    """A Mealy machine need not know what is shown before its first move."""
    return all(one is UNKNOWN or one == other for one, other in zip(expected, actual, strict=True))


def _in_turns(shares: dict[Tests, float]) -> Tests:
    """Always a test of the kind that is furthest behind its share of the moves."""
    spent = dict.fromkeys(shares, 0.0)
    while spent:
        kind = min(spent, key=spent.__getitem__)
        if (test := next(kind, None)) is None:
            del spent[kind]
        else:
            spent[kind] += max(1, len(test)) / shares[kind]
            yield test
