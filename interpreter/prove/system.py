"""A world as terms over variables that stand for its state."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..check import ir
from ..core.budget import Allowance
from ..core.dynamics import State
from .smt import shapes, solver, terms
from .smt.execute import Execution, Variables
from .smt.shapes import Value
from .smt.terms import Scalar, Substitution, Term
from .worlds import can_fail, chooses

Setting = Mapping[Term, Scalar]  # what some of the state's variables are


class Step(NamedTuple):
    """What some code does. `after` holds only where `fails` does not."""

    after: Setting
    fails: Scalar = 0
    choices: Sequence[Term] = ()
    rewards: Scalar = 0  # whether it comes to a `reward` line


class System:
    def __init__(self, world: ir.World, allowance: Allowance) -> None:
        self.world, self.allowance = world, allowance
        self.state = {var: shapes.unknown(var.type) for var in world.state}
        self.variables: list[Term] = [
            term for term in shapes.scalars(tuple(self.state.values())) if isinstance(term, Term)
        ]

    @cached_property
    def start(self) -> Step:
        return self._run(self.world.start + self.world.invariants, {})

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {action: self.step(action, self.state) for action in self.world.actions}

    @cached_property
    def declared(self) -> Scalar:
        """The world's own invariants, which hold wherever a run gets without failing."""
        return terms.negate(self._run(self.world.invariants, self.state).fails)

    def given(self, setting: Setting) -> Variables:
        known = Substitution(setting)
        return {var: shapes.substitute(value, known) for var, value in self.state.items()}

    def step(self, action: str, state: Variables) -> Step:
        return self._run(self.world.actions[action] + self.world.invariants, state)

    def evaluate(self, node: ir.Expr, state: Variables) -> tuple[Value, Scalar]:
        """The value, and when it fails."""
        execution = Execution(state, self.allowance)
        return execution.evaluate(node), execution.fails

    def at(self, state: State) -> Step:
        """A start in one known state."""
        pairs = zip(self.state, state, strict=True)
        return Step(self._setting({var: shapes.lift(var.type, held) for var, held in pairs}))

    def held(self, setting: Setting) -> State:
        """The state in which the variables have these numbers."""
        return tuple(shapes.lower(var.type, value) for var, value in self.given(setting).items())

    def meet(self, one: Step, other: Step) -> Scalar:
        """That both end in the same state. `Step({})` stays where it is."""
        return shapes.equal(*(tuple(self.given(step.after).values()) for step in (one, other)))

    def unscrambled(self) -> State | None:
        """The one state that every start comes from, if `start` ends in a loop of random moves.

        It keeps the invariants, but no start need lead back to it.
        """
        *before, loop = self.world.start or (None,)
        if not isinstance(loop, ir.For) or chooses(tuple(before)):
            return None
        first = Execution({}, self.allowance)
        first.run((*before, *self.world.invariants))
        nodes = list(ir.walk(*loop.body))
        carried = {node.var for node in nodes if isinstance(node, ir.Assign)} & {*first.variables}
        if first.fails or carried - {*self.state} or any(node in loop.vars for node in nodes):
            return None
        turn = self._run(loop.body, first.variables | self.state)
        moves = [Step({}), *(step for step in self.steps.values() if not step.choices)]
        is_move = terms.some(self.meet(step, turn) for step in moves)
        odd = terms.either(turn.fails, terms.negate(is_move))
        if can_fail(*loop.sources) or solver.solve(odd, self.allowance) is not None:
            return None
        return self.held(self._setting(first.variables))

    def _run(self, body: ir.Block, state: Variables) -> Step:
        execution = Execution({**state, self.world.reward: 0}, self.allowance)
        execution.run(body)
        after, rewards = self._setting(execution.variables), execution.variables[self.world.reward]
        return Step(after, execution.fails, execution.choices, rewards)

    def _setting(self, values: Variables) -> Setting:
        return {
            term: value
            for var, pattern in self.state.items()
            for term, value in shapes.bindings(pattern, values.get(var))
        }
