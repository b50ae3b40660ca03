"""A world as generated Python functions of its state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from ..check import ir, types, values
from ..check.ir import Block, Expr
from ..core.dynamics import Chooser, Outcome, State
from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest
from ..runtime.box import Box
from ..runtime.chance import every_way
from . import simplify
from .distributions import Heed, Runs, distribution
from .scalar import Function

if TYPE_CHECKING:
    from .batched.worlds import BatchedWorld

Made = TypeVar("Made")

_FEW_ACTIONS = 6
_STARTING = "while starting the world"


def _carry_on(count: int, sample: State) -> None:
    pass


class _OnDemand(dict[str, Made], Generic[Made]):
    """Compiles each function when it is first needed."""

    def __init__(self, kind: str, names: Sequence[str], make: Callable[[str], Made]) -> None:
        self._kind, self._names, self._make = kind, dict.fromkeys(names), make

    def __missing__(self, name: str) -> Made:
        if name not in self._names:
            raise InputError(
                f"there is no {self._kind} `{name}`; {suggest(str(name), self._names)}"
            )
        self[name] = self._make(name)
        return self[name]


def _chooses(world: ir.World) -> bool:
    statements = {statement for body in world.actions.values() for statement in body}
    return any(isinstance(node, ir.Choose) for node in ir.walk(*statements))


class CompiledWorld:
    """A state is a hashable tuple with a value for each state variable."""

    def __init__(self, checked: ir.World) -> None:
        self._checked = checked
        self.name = checked.name
        self.actions = tuple(checked.actions)
        self.sensors = tuple(checked.sensors)
        self._steps = _OnDemand("action", self.actions, lambda name: self._action(name, False))
        self._moves = _OnDemand("action", self.actions, lambda name: self._action(name, True))
        self._outcomes = _OnDemand("action", self.actions, self._distribution)
        self._readers = _OnDemand("sensor", self.sensors, self._sensor)

    def __repr__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        """The name, with the arguments that fit on a line."""
        shown = {name: values.show(a.type, a.value) for name, a in self._checked.arguments.items()}
        short = [f"{name} = {text}" for name, text in shown.items() if "\n" not in text]
        return f"{self.name}({', '.join(short)})" if short else self.name

    @cached_property
    def ir(self) -> ir.World:
        return simplify.world(self._checked)

    @cached_property
    def stochastic(self) -> bool:
        return _chooses(self._checked) and _chooses(self.ir)  # folding may remove every choice

    @cached_property
    def batched(self) -> BatchedWorld:
        """Many copies of this world, stepped together."""
        from .batched.worlds import BatchedWorld

        return BatchedWorld(self._checked)

    def start(self, seed: int = 0) -> Box[Any]:
        return Box(self, seed)

    def initial(self, choose: Chooser) -> State:
        return self._start(choose)

    def starts(self) -> Iterator[State]:
        return (state for _, state in every_way(self._start))

    @cached_property
    def step(self) -> Callable[[State, str], State]:
        return self._by_name(self._steps, rewarded=False)

    @cached_property
    def transitions(self) -> tuple[Callable[[State], State], ...]:
        return tuple(self._steps[action] for action in self.actions)

    @cached_property
    def transition(self) -> Callable[[State, str, Chooser], tuple[State, float]]:
        return self._by_name(self._moves, rewarded=True)

    def outcomes(self, state: State, action: str, heed: Heed = _carry_on) -> list[Outcome]:
        found = self._outcomes[action](state, heed)
        return [Outcome(chance, result[:-1], result[-1]) for result, chance in found.items()]

    def start_chances(self, heed: Heed = _carry_on) -> dict[State, float]:
        world = self.ir
        return distribution(world.start + world.invariants, (), world.state, _STARTING)((), heed)

    def _distribution(self, action: str) -> Callable[[State, Heed], Runs]:
        world = self._checked
        body = ir.Assign(world.reward, ir.Const(types.FLOAT, 0.0)), *self._body(action)
        results = *world.state, world.reward
        return distribution(body, world.state, results, f"while doing `{action}`")

    def _body(self, action: str) -> Block:
        return simplify.block(self._checked.actions[action] + self._checked.invariants, {})

    def read(self, state: State, sensor: str) -> Hashable:
        reading: Hashable = self._readers[sensor](state)
        return reading

    def stopped(self, state: State) -> bool:
        return self._checked.stopped is not None and bool(state[-1])

    @cached_property
    def goal(self) -> Callable[[State], bool] | None:
        """The world's own goal as a test of a state, if it has one."""
        goal = self._checked.goal
        return None if goal is None else self.function_of_state(goal, "while testing the goal")

    def describe(self, state: State) -> dict[str, Any]:
        """Each state variable, as a sensor would show it."""
        pairs = zip(self._checked.state, state, strict=True)
        return {var.name: values.decoder(var.type)(value) for var, value in pairs}

    def function_of_state(self, value: Expr, doing: str) -> Callable[[State], Any]:
        function = Function("state", doing=doing)
        function.line(f"{function.packed(self._checked.state)} = state")
        code = function.expression(simplify.expression(value, {}))
        function.line(f"return {function.reference(values.decoder(value.type))}({code})")
        return function.compile()

    def _sensor(self, name: str) -> Callable[[State], Any]:
        return self.function_of_state(self._checked.sensors[name], f"while reading `{name}`")

    @cached_property
    def _start(self) -> Callable[[Chooser], State]:
        function = Function("choose", doing=_STARTING)
        function.block(simplify.block(self._checked.start + self._checked.invariants, {}))
        function.line(f"return {function.packed(self._checked.state)}")
        return function.compile()

    def _by_name(self, apart: _OnDemand[Any], rewarded: bool) -> Callable[..., Any]:
        """A few actions are told apart more quickly by comparing names than by a second call."""
        chance = ["choose"] * rewarded
        function = Function("state", "action", *chance)
        for name in self.actions if len(self.actions) <= _FEW_ACTIONS else ():
            with function.only_if(f"action == {function.reference(name)}"):
                self._write_action(function, name, rewarded)
        function.line(
            f"return {function.reference(apart)}[action]({', '.join(['state', *chance])})"
        )
        return function.compile()

    def _action(self, name: str, rewarded: bool) -> Callable[..., Any]:
        function = Function("state", *["choose"] * rewarded)
        self._write_action(function, name, rewarded)
        return function.compile()

    def _write_action(self, function: Function, name: str, rewarded: bool) -> None:
        world, function.doing = self._checked, f"while doing `{name}`"
        function.line(f"{function.packed(world.state)} = state")
        body = self._body(name)
        nodes = list(ir.walk(*body))
        if not rewarded and any(isinstance(node, ir.Choose) for node in nodes):
            function.line(f"choose = {function.reference(self._refuse_chance)}")
        if rewarded or world.reward in nodes:
            function.block((ir.Assign(world.reward, ir.Const(types.FLOAT, 0.0)),))
        function.block(body)
        reward = f", {function.name(world.reward)}" if rewarded else ""
        function.line(f"return {function.packed(world.state)}{reward}")

    def _refuse_chance(self, options: Sequence[Any]) -> NoReturn:
        raise InputError(
            f"{self.name} is stochastic, so a step has no single result; "
            "use `transition` or `outcomes`"
        )
