"""Many copies of one world, stepped together."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NoReturn

import numpy as np

from ...check import ir
from ...check.forms import FALSE
from ...check.types import FLOAT, INT
from ...core.boards import Bools, Ints
from ...core.columns import Column, take
from ...core.dynamics import State
from ...core.errors import InputError, RunError
from ...runtime.batched.lanes import replaced
from ...runtime.batched.states import Floats, States
from .. import simplify
from ..scalar import fail
from . import bounds
from .code import BATCH, Code, Value
from .encoding import decode, encode
from .merging import merged
from .statements import Statements, names

ACTION = ir.Var(INT, "action")


class BatchedWorld:
    """Each lane is a world of its own, with its own action and its own luck.

    Actions are numbered as in `actions`, and a lane whose action is `len(actions)` rests.
    """

    def __init__(self, world: ir.World) -> None:
        self._world = world
        self.actions, self.sensors = tuple(world.actions), tuple(world.sensors)

    def start(self, count: int, rng: np.random.Generator) -> States:
        return States(count, self._start(count, rng.random, None))

    def restart(self, states: States, lanes: Ints, rng: np.random.Generator) -> States:
        pairs = zip(states.columns, self.start(len(lanes), rng).columns, strict=True)
        return States(states.size, tuple(replaced(old, lanes, new) for old, new in pairs))

    def step(
        self, states: States, actions: Ints, rng: np.random.Generator
    ) -> tuple[States, Floats]:
        """The next states, and each lane's reward."""
        if actions.shape != (states.size,) or actions.dtype.kind not in "iu":
            raise InputError(f"expected {states.size} action numbers, one for each world")
        actions = actions.astype(np.int64, copy=False)
        if actions.view(np.uint64).max(initial=0) > len(self.actions):
            raise InputError(f"actions are numbered from 0 to {len(self.actions) - 1}")
        moved = self._step(states.size, rng.random, actions, *states.columns)
        return States(states.size, moved[:-1]), moved[-1]

    def sense(self, states: States) -> tuple[Column, ...]:
        """A column for each of `sensors`."""
        return self._sense(states.size, None, None, *states.columns)

    def goal(self, states: States) -> Bools:
        """All false in a world without a goal."""
        reached: Bools = self._goal(states.size, None, None, *states.columns)[0]
        return reached

    def stopped(self, states: States) -> Bools:
        return states.columns[-1] if self._world.stopped else np.zeros(states.size, np.bool_)

    def function_of_states(
        self, values: Sequence[ir.Expr], doing: str
    ) -> Callable[[States], Sequence[Column]]:
        """It gives a column for each value."""
        simple = [simplify.expression(value, {}) for value in values]
        function = self._function(doing, self._world.state, (), simple)
        return lambda states: function(states.size, None, None, *states.columns)

    def pack(self, states: Sequence[State]) -> States:
        """From states of the scalar back end."""
        variables = enumerate(self._world.state)
        columns = (encode(var.type, [state[i] for state in states]) for i, var in variables)
        return States(len(states), tuple(columns))

    def unpack(self, states: States) -> list[State]:
        pairs = zip(self._world.state, states.columns, strict=True)
        values = [decode(var.type, column) for var, column in pairs]
        return [tuple(each[lane] for each in values) for lane in range(states.size)]

    @cached_property
    def _start(self) -> Callable[..., tuple[Column, ...]]:
        world = self._world
        return self._function("starting", (), world.start + world.invariants, world.state)

    @cached_property
    def _step(self) -> Callable[..., tuple[Column, ...]]:
        world = self._world
        no_reward = ir.Assign(world.reward, ir.Const(FLOAT, 0.0))
        body = (no_reward, *merged(world, ACTION), *world.invariants)
        return self._function("", world.state, body, (*world.state, world.reward))

    @cached_property
    def _sense(self) -> Callable[..., tuple[Column, ...]]:
        world = self._world
        return self._function("reading the sensors", world.state, (), [*world.sensors.values()])

    @cached_property
    def _goal(self) -> Callable[..., tuple[Column, ...]]:
        goal = self._world.goal or FALSE
        return self._function("testing the goal", self._world.state, (), [goal])

    def _function(
        self, doing: str, state: Sequence[ir.Var], body: ir.Block, results: Sequence[ir.Expr]
    ) -> Callable[..., tuple[Column, ...]]:
        lower = Statements(Code(), partial(self._report, doing))
        for number, var in enumerate([ACTION, *state]):
            lower.scope[var] = Value(f"a{number}", BATCH, bounds.of_type(var.type))
        parameters = ["n", "random", *map(str, lower.scope.values())]
        lower.run(body)
        columns = [lower.code.lift(lower.evaluate(result), BATCH) for result in results]
        return lower.code.function(parameters, names(*columns))

    def _report(
        self, doing: str, cause: ir.Fail | str, failing: Bools, actions: Ints, *shown: Column
    ) -> NoReturn:
        lane = int(failing.argmax())
        doing = doing or f"doing `{self.actions[actions[lane]]}`"
        place = f"while {doing} in world {lane} of the batch"
        if isinstance(cause, str):
            raise RunError(f"{self._world.name}: {cause}, {place}")
        pairs = zip(cause.values, shown, strict=True)
        fail(cause, place, *(decode(v.type, take(c, np.array([lane])))[0] for v, c in pairs))
