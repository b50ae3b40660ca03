"""Whether something can ever happen: from any start, and however chance falls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..check import forms, ir, past
from ..check.worlds import read_in
from ..core.budget import Allowance, Budget, BudgetSpentError, Progress, TooHardError
from ..core.dynamics import State
from ..core.graphs import Search
from ..engines.automata.model import Model
from ..engines.planning.breadth_first import Route, room_for
from ..prove import analyst
from ..prove.analysis import Analysis
from ..prove.effort import within
from ..prove.worlds import chooses, results
from .calls.plan import plan
from .formulas import checked, condition
from .goals import Aim, Position
from .percepts import readings_of
from .plans import Plan, no_plan, with_slips
from .world import World

BY_INDUCTION = "this is proved by induction"

_FEW_STATES = 50_000  # past these, a proof is tried before the search goes on
_NOWHERE = object()  # the root of the search, which leads to each start


def analysed(world: World, max_states: int | None, allowance: Allowance) -> Analysis:
    """What a world remembers for its goal and invariants counts for safety, and for no figure."""
    bare = past.unwoven(world.instance.world)
    if bare.state == world.instance.world.state:
        return analyst.analyse(world, max_states, allowance)
    whole = analyst.analyse(world, max_states, allowance.stage(0.9))
    if whole.safe is False:
        return whole
    found = analyst.analyse(World(world.instance._replace(world=bare)), max_states, allowance)
    if whole.safe:
        found.safe = True
        found.unknown.pop("safe", None)
    elif found.safe:
        found.safe, found.unknown["safe"], found.limit = None, whole.unknown["safe"], whole.limit
    return found


def witness(subject: Any, event: str, budget: Budget, progress: Progress) -> Plan:
    """A shortest run to the event. It is `impossible` only if every run has been ruled out."""
    if not isinstance(subject, World) or budget.states <= _FEW_STATES:
        found = _searched(subject, event, budget, progress)
        if found.stop == "impossible" and _is_sampled(subject):
            note = "the model holds none, but its samples may have missed a rare outcome"
            return replace(found, stop="budget", note=note)
        return found
    allowance = Allowance(budget, progress)
    few = replace(allowance.stage(0.1).budget, states=_FEW_STATES)
    if (found := _searched(subject, event, few, progress)).stop != "budget":
        return found
    if _is_ruled_out(subject, event, allowance.stage(0.1)):
        return replace(found, stop="impossible", limit=None, note=BY_INDUCTION)
    return _searched(subject, event, allowance.stage(1).budget, progress)


def _is_sampled(subject: Any) -> bool:
    """Whether it is a model that no conformance check stands behind."""
    if not isinstance(subject, Model):
        return False
    return subject.method == "log" or not subject.machine.deterministic


def _is_ruled_out(world: World, event: str, allowance: Allowance) -> bool:
    """Whether its absence is proved as an invariant."""
    quote = condition(event, world).quote
    test, scope = checked(quote.node, read_in(world.instance, quote.scope))
    never = ir.Do(forms.require(forms.negate(test), forms.TRUE, "it happens", quote.node.span))
    stricter = world.instance.world
    stricter = past.woven(stricter._replace(invariants=(*stricter.invariants, never)), scope)
    return bool(analyst.analyse(World(world.instance._replace(world=stricter)), 1, allowance).safe)


def _searched(subject: Any, event: str, budget: Budget, progress: Progress) -> Plan:
    if isinstance(subject, World) and (subject.stochastic or chooses(subject.ir.start)):
        aim, system, starts = Aim(event, subject, subject), subject, subject.starts()
    elif not isinstance(subject, World) and not subject.machine.deterministic:
        system, starts = subject.machine, iter([subject.state])
        aim = Aim(event, system, None, system)
    else:
        limits: Any = {"max_states": budget.states, "timeout": budget.seconds}
        return plan(subject, event, progress=progress, **limits)
    with within(allowance := Allowance(budget, progress)):
        route, states = _Runs(aim, system, starts, allowance).search()
    if route.stop != "found":
        return with_slips(no_plan(route, subject, event, None), aim)
    frames = [readings_of(system, state) for state in states]
    return with_slips(Plan(*route, None, frames=frames, note="this is as chance may fall"), aim)


class _Runs:
    """Breadth first over every outcome of every move."""

    def __init__(
        self, aim: Aim, system: Any, starts: Iterable[State], allowance: Allowance
    ) -> None:
        self._aim, self._system, self._starts, self._allowance = aim, system, starts, allowance
        self._met, self._room = 0, allowance.budget.states

    def search(self) -> tuple[Route, list[State]]:
        """The route, and the states along it."""
        search = Search[Position, tuple[str, Position]]([_NOWHERE], self._exits)
        try:
            found = search.nearest(self._arrived)
        except TooHardError as spent:
            return Route("budget", (), self._met, spent.limit), []
        except KeyboardInterrupt:
            return Route("interrupted", (), self._met), []
        if found is None:
            return Route("impossible", (), self._met), []
        actions, positions = zip(*found[1], strict=True)
        return Route("found", actions[1:], self._met), list(map(self._aim.state, positions))

    def _exits(self, here: Position) -> Iterator[tuple[tuple[str, Position], Position]]:
        for action, there in self._next(here):
            self._allowance.check()
            yield (action, there), there

    def _next(self, here: Position) -> Iterator[tuple[str, Position]]:
        aim, system = self._aim, self._system
        if here is _NOWHERE:
            yield from (("", aim.begin(start)) for start in self._starts)
            return
        for action in system.actions:
            if isinstance(system, World):
                states = [state for state, _ in results(system, aim.state(here), action)]
            else:
                states = [outcome.state for outcome in system.outcomes(aim.state(here), action)]
            yield from ((action, aim.after(here, action, state)) for state in states)

    def _arrived(self, position: Position) -> bool | None:
        if position is _NOWHERE:
            return None
        if not self._met:
            self._room = room_for(position, self._allowance.budget)
        self._met += 1
        self._allowance.report(self._met, "states", self._met, "states")
        if self._met > self._room:
            raise BudgetSpentError(
                "states" if self._met > self._allowance.budget.states else "memory"
            )
        return any(self._aim.test([position])) or None
