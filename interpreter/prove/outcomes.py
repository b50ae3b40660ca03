"""The outcome of a test, as an expression over the state.

Some variables change with no regard to the rest, as a robot's place does while it paints. These
are the *control*. An expression has a case for each setting of the control that can be reached.
In each case look-ups such as `tile[me + facing]` have folded away, so that equivalent tests mostly
have the very same cases, and the solver is not asked.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..check import ir, types, values
from ..core.budget import TooHardError
from ..core.dynamics import State
from ..core.graphs import Search
from .smt import shapes, terms
from .smt.execute import Variables, has_float
from .smt.shapes import Value
from .smt.terms import Scalar, Substitution, Term
from .system import Step, System
from .worlds import can_fail

_MOST_CASES = 2_000
_MOST_SHARED_VALUES = 4_096
_SAMPLES, _FEWEST_SAMPLES = 60, 15  # for each case; fewer often agree by chance

Case = tuple[Scalar, ...]  # a number for each variable of the control


class Outcome(NamedTuple):
    type: types.Type
    cases: tuple[Value, ...]


class Spot(NamedTuple):
    """One state, ready for outcomes to be read in it."""

    case: int
    numbers: Substitution


class Outcomes:
    def __init__(self, system: System, origins: Sequence[Step], samples: Iterable[State]) -> None:
        self._system, self._samples = system, samples
        self._control = _closed(system, _scalars(system))
        while not self._explore(origins):
            widest = max(self._control, key=lambda var: var.high - var.low)
            self._control = _closed(system, [var for var in self._control if var is not widest])
        self._guards = [terms.every(map(terms.equal, self._control, case)) for case in self._cases]
        self.possible = terms.some(self._guards)  # holds in every reachable state

    def _explore(self, origins: Sequence[Step]) -> bool:
        """Finds the cases and the moves between them, unless there are too many."""
        firsts = (case for origin in origins for case in self._cases_of(origin))
        search = Search(itertools.islice(firsts, _MOST_CASES + 1), self._exits)
        self._states: list[Variables] = []
        self._failures: list[Scalar] = []
        self._moves: dict[str, list[Substitution]] = {action: [] for action in self._system.steps}
        self._cases, self._targets = search.numbers, search.rows
        return search.within(_MOST_CASES)

    def _exits(self, case: Case) -> Iterator[tuple[str, Case]]:
        state = self._system.given(dict(zip(self._control, case, strict=True)))
        steps = {action: self._system.step(action, state) for action in self._moves}
        self._states.append(state)
        self._failures.append(terms.some(step.fails for step in steps.values()))
        for action, step in steps.items():
            self._moves[action].append(Substitution(step.after))
            yield action, self._case_after(case, action, step)

    def _case_after(self, case: Case, action: str, step: Step) -> Case:
        after = case if step.fails == 1 else tuple(step.after[var] for var in self._control)
        if terms.variables(*after):  # left over from a branch that fails
            known = Substitution(zip(self._control, case, strict=True))
            return tuple(known[self._system.steps[action].after[var]] for var in self._control)
        return after

    def _cases_of(self, origin: Step) -> Iterator[Case]:
        ends = [(var, *terms.bounds(origin.after[var])) for var in self._control]
        spans = [range(max(var.low, low), min(var.high, high) + 1) for var, low, high in ends]
        return itertools.product(*(span[: _MOST_CASES + 1] for span in spans))

    @property
    def cases(self) -> int:
        return len(self._guards)

    def guard(self, case: int) -> Scalar:
        return self._guards[case]

    def case_after(self, case: int, action: str) -> int:
        return self._targets[case][list(self._moves).index(action)]

    def seems_true(self, case: int, condition: Scalar) -> bool:
        """Whether it holds in the sample states of that case. With none, it is taken not to."""
        spots = self._spots.get(case, ())
        return bool(spots) and all(numbers[condition] == 1 for numbers in spots)

    @cached_property
    def _spots(self) -> dict[int, list[Substitution]]:
        spots: dict[int, list[Substitution]] = {}
        for case, numbers in map(self.spot, itertools.islice(self._samples, _SAMPLES * self.cases)):
            spots.setdefault(case, []).append(numbers)
        return {case: each for case, each in spots.items() if len(each) >= _FEWEST_SAMPLES}

    def can_move(self) -> Scalar:
        """That no move fails."""
        return self._in_each_case(map(terms.negate, self._failures))

    def can_read(self, nodes: Iterable[ir.Expr]) -> Scalar:
        """That none of these fails."""
        risky = [node for node in nodes if can_fail(node)]
        return self._in_each_case(
            terms.negate(terms.some(self._system.evaluate(node, state)[1] for node in risky))
            for state in self._states
        )

    def of_sensor(self, sensor: str) -> Outcome:
        node = self._system.world.sensors[sensor]
        if has_float(node.type):
            raise TooHardError(f"the sensor `{sensor}` shows floats")
        return Outcome(node.type, tuple(self._system.evaluate(node, s)[0] for s in self._states))

    def after(self, action: str, test: Outcome) -> Outcome:
        """The outcome of the action followed by the test."""
        self._system.allowance.check()
        a, cases = list(self._moves).index(action), test.cases
        moves = zip(self._targets, self._moves[action], strict=True)
        moved = [shapes.substitute(cases[row[a]], moving) for row, moving in moves]
        return Outcome(test.type, tuple(moved))

    def ignores_chance(self, test: Outcome) -> bool:
        return terms.variables(*shapes.scalars(test.cases)) <= {*self._system.variables}

    def same(self, one: Outcome, other: Outcome) -> Scalar:
        """A condition under which the two give equal readings."""
        if one == other:
            return 1
        self._system.allowance.check()
        return self._in_each_case(self.same_in(case, one, other) for case in range(self.cases))

    def same_in(self, case: int, one: Outcome, other: Outcome) -> Scalar:
        if one.type == other.type or all(map(types.is_integer, (one.type, other.type))):
            return shapes.equal(one.cases[case], other.cases[case])
        return terms.some(
            terms.both(self.shows_in(case, one, reading), self.shows_in(case, other, reading))
            for reading in _readings(one.type) or _readings(other.type)
        )

    def shows(self, test: Outcome, reading: Hashable) -> Scalar:
        value = _lifted(test.type, reading)
        return self._in_each_case(shapes.equal(case, value) for case in test.cases)

    def shows_in(self, case: int, test: Outcome, reading: Hashable) -> Scalar:
        return shapes.equal(test.cases[case], _lifted(test.type, reading))

    def spot(self, state: State) -> Spot:
        setting = self._system.at(state).after
        case = self._cases[tuple(setting[var] for var in self._control)]
        return Spot(case, Substitution(setting))

    def readings(self, test: Outcome, spots: Iterable[Spot]) -> Iterator[Hashable]:
        decode = values.decoder(test.type)
        for case, numbers in spots:
            self._system.allowance.check()
            yield decode(shapes.lower(test.type, shapes.substitute(test.cases[case], numbers)))

    def _in_each_case(self, conditions: Iterable[Scalar]) -> Scalar:
        pairs = zip(self._guards, conditions, strict=True)
        return terms.every(terms.implies(guard, holds) for guard, holds in pairs if holds != 1)


def _scalars(system: System) -> list[Term]:
    """The plain variables, and those that make up the length of a list."""
    parts = (v.guards if isinstance(v, shapes.Items) else [v] for v in system.state.values())
    return [each for part in parts for each in part if isinstance(each, Term)]


def _closed(system: System, chosen: list[Term]) -> list[Term]:
    """The most of these variables that depend on no others."""
    while True:
        allowed = set(chosen)
        kept = [
            var
            for var in chosen
            if terms.variables(*(step.after[var] for step in system.steps.values())) <= allowed
        ]
        if len(kept) == len(chosen):
            return kept
        chosen = kept


def _readings(type: types.Type) -> list[Hashable]:
    """Every reading of a small type; nothing for a large one."""
    every = types.values(types.plain(type))
    if every is None or types.size(types.plain(type)) > _MOST_SHARED_VALUES:
        return []
    absent = [None] if isinstance(type, types.Optional) else []
    return list(map(values.decoder(type), [*absent, *every]))


def _lifted(type: types.Type, reading: Hashable) -> Value:
    """The value that gives this reading, or None if there is none. To Python, `True` is 1."""
    guesses = [reading, int(reading), bool(reading)] if isinstance(reading, int) else [reading]
    for guess in guesses:
        try:
            held = values.encode(type, guess)
        except (ValueError, TypeError):
            continue
        if values.decoder(type)(held) == reading:
            return shapes.lift(type, held)
    return None
