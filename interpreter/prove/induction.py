"""Whether a condition holds in every reachable state.

The solver's counterexample may lie in a state that no run reaches, so it refutes nothing. Only a
run from an origin does.
"""

import itertools
from collections.abc import Iterable, Sequence

from ..core.budget import Allowance
from ..core.dynamics import State
from .candidates import guesses
from .outcomes import Outcomes
from .smt import shapes, solver, terms
from .smt.terms import Scalar, Substitution
from .system import Step, System
from .worlds import Run

_SAMPLES = 150
_LONGEST_RUN = 500


class Prover:
    """Reachable means from one of the origins. `reached` gives such states, to guess from."""

    def __init__(self, system: System, origins: Sequence[Step], reached: Iterable[State]) -> None:
        self.system = system
        self.outcomes = Outcomes(system, origins, reached)
        self._origins = origins
        self._reached = reached
        self._facts: list[Scalar] = []
        self._rounds: Iterable[list[Scalar]] | None = None

    def proves(self, claim: Scalar, allowance: Allowance) -> bool:
        """False means only that no proof was found."""
        if isinstance(claim, int):
            return bool(claim)
        if self._follows(claim, allowance):
            return True
        for guessed in self._guesses():
            self._facts += self._lasting(guessed, allowance)
            if self._follows(claim, allowance):
                return True
        return False

    def holds_at(self, origin: Step, claim: Scalar, allowance: Allowance) -> bool:
        return not self._broken([claim], origin, 1, allowance)

    def is_one_to_one(self, step: Step, allowance: Allowance) -> bool:
        """Whether a step with no choices is shown to take no two reachable states to one."""
        twins = {var: terms.variable(var.low, var.high) for var in self.system.variables}
        twin, system = Substitution(twins), self.system
        meet = system.meet(step, Step({var: twin[value] for var, value in step.after.items()}))
        apart = terms.negate(system.meet(Step({}), Step(twins)))
        known = self._known()
        return solver.solve(terms.every((known, twin[known], apart, meet)), allowance) is None

    def _guesses(self) -> Iterable[list[Scalar]]:
        """The rounds that have not been tried yet."""
        if self._rounds is None:
            states = itertools.islice(self._reached, _SAMPLES)
            self._rounds = guesses(self.system, [self.system.at(state).after for state in states])
        return filter(None, self._rounds)

    def _known(self) -> Scalar:
        return terms.every([self.outcomes.possible, self.system.declared, *self._facts])

    def _follows(self, claim: Scalar, allowance: Allowance) -> bool:
        doubt = terms.both(self._known(), terms.negate(claim))
        return solver.solve(doubt, allowance) is None or bool(self._lasting([claim], allowance))

    def _lasting(self, claims: list[Scalar], allowance: Allowance) -> list[Scalar]:
        """The largest set of the claims that holds at first and that every move keeps."""
        for origin in self._origins:
            while broken := self._broken(claims, origin, 1, allowance):
                claims = [claim for claim in claims if claim not in broken]
        steps, kept = itertools.cycle(self.system.steps.values()), 0
        step = next(steps)
        while claims and kept < len(self.system.steps):
            if broken := self._broken(
                claims, step, terms.every([self._known(), *claims]), allowance
            ):
                claims, kept = [claim for claim in claims if claim not in broken], 0
            else:
                step, kept = next(steps), kept + 1
        return claims

    def _broken(
        self, claims: list[Scalar], step: Step, given: Scalar, allowance: Allowance
    ) -> set[Scalar]:
        """Those that are false after the step in one case where any is."""
        allowance.check()
        after = Substitution(step.after)
        wrong = terms.negate(terms.every(after[claim] for claim in claims))
        found = solver.solve(terms.every((given, terms.negate(step.fails), wrong)), allowance)
        if found is None:
            return set()
        return {claim for claim in claims if found.value(after[claim]) == 0} or set(claims)

    def counterexample(
        self, claim: Scalar, allowance: Allowance, longest: int | None = None
    ) -> Run | None:
        """The shortest run to a state where the claim is false, if it has at most so many moves."""
        paths = [_Path(self.system, origin) for origin in self._origins]
        for _ in range((_LONGEST_RUN if longest is None else longest) + 1):
            for path in paths:
                if run := path.breaking(claim, allowance):
                    return run
                path.extend(allowance)
        return None


class _Path:
    """All runs of one length at once, with a variable for each move."""

    def __init__(self, system: System, origin: Step) -> None:
        self._system = system
        self._origin = origin
        self._state = origin.after
        self._alive = terms.negate(origin.fails)
        self._moves: list[Scalar] = []

    def extend(self, allowance: Allowance) -> None:
        steps = list(self._system.steps.values())
        move = terms.variable(0, len(steps) - 1)
        luck = {c: terms.variable(c.low, c.high) for step in steps for c in step.choices}
        now = Substitution({**self._state, **luck})

        def taken(options: list[Scalar]) -> Scalar:
            allowance.check()
            result: Scalar = shapes.among(move, len(options), lambda i: now[options[i]])
            return result

        self._alive = terms.both(self._alive, terms.negate(taken([step.fails for step in steps])))
        self._state = {var: taken([step.after[var] for step in steps]) for var in self._state}
        self._moves.append(move)

    def breaking(self, claim: Scalar, allowance: Allowance) -> Run | None:
        wrong = terms.negate(Substitution(self._state)[claim])
        found = solver.solve(terms.both(self._alive, wrong), allowance)
        if found is None:
            return None
        start = self._system.held({var: found.value(x) for var, x in self._origin.after.items()})
        actions = list(self._system.steps)
        return Run(start, tuple(actions[found.value(move)] for move in self._moves))
