"""Deciding whether a model is exact for a world whose states are open to view."""

import contextlib
import functools
import itertools
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.budget import Allowance, TooHardError
from ..core.dynamics import Dynamics, State
from ..core.errors import RunError
from ..engines.automata.machine import Arrival
from ..engines.automata.protocol import UNKNOWN, Machine, Test
from .claims import claim_of, tests_of
from .conformance import Limits, Trial
from .effort import within
from .induction import Prover
from .product import Product
from .smt import terms
from .starts import other_starts
from .system import System
from .trial import Follower, aimed_moves, shortened, until
from .verdict import Mismatch, Verdict, failed
from .worlds import (
    Moves,
    World,
    affordable,
    chooses,
    described,
    is_silent,
    is_stochastic,
    stepper,
    wander,
)

_FEW_STATES, _MANY_STATES = 600, 1_000_000
_FEW_MOVES, _MANY_MOVES = 2_000, 200_000


class Subject(NamedTuple):
    """What a model is held against."""

    world: Dynamics
    start: State = None  # None for every start of a declared world
    here: State = None  # where the model is said to stand, if that is known


class _Origin(NamedTuple):
    """A state of the world, and the states of the model of which one must be right there."""

    state: State
    placings: Sequence[State]
    is_here: bool = False


class _Walker:
    """The world as a box that is put in a given state."""

    def __init__(self, world: Dynamics, state: State, rng: random.Random) -> None:
        self.actions, self.sensors = world.actions, world.sensors
        self._read, self._step, self._origin = world.read, stepper(world, rng), state
        self.reset()

    def reset(self) -> None:
        self.state = self._origin
        self.moves: list[str] = []

    def act(self, action: str, /) -> None:
        self.moves.append(action)
        self.state = self._step(self.state, action)

    def sense(self, sensor: str, /) -> Hashable:
        return self._read(self.state, sensor)


def _follow(follower: Follower, box: _Walker, moves: Iterable[str]) -> Mismatch | None:
    try:
        return follower.follow(box, moves)
    except RunError as failure:
        return Mismatch(tuple(follower.moves), failed(failure))


def verify(machine: Machine, subject: Subject, limits: Limits, rng: random.Random) -> Verdict:
    """Tries what is quick before what is slow."""
    case, allowance = _Case(machine, subject, rng), limits.allowance
    # A world that lists its states as the model does has one for each transition at most.
    few = _FEW_STATES + machine.size.get("states", 0) * len(machine.actions)
    stages: tuple[Callable[[], Verdict | None], ...] = (
        lambda: case.search(few, allowance.stage(0.5)),
        lambda: case.walk(_FEW_MOVES, allowance.stage(0.2)),
        lambda: case.induct(allowance.stage(0.6)),
        lambda: case.search(_MANY_STATES, allowance.stage(0.7)),
        lambda: case.walk(_MANY_MOVES, allowance.stage(0.3)),
    )
    obstacles = []
    for stage in stages:
        try:
            with within(allowance):
                if verdict := stage():
                    return verdict
        except TooHardError as obstacle:
            obstacles.append(obstacle)
    if (verdict := case.conform(limits)).refuted:
        return verdict
    by_induction, by_search = obstacles[-2:]
    account = (
        f"{verdict.account}. {case.walked:,} random moves were right too. There is no proof, "
        f"by induction ({by_induction}) or by search ({by_search})"
    )
    moves, limit = verdict.tested_moves + case.walked, verdict.limit or by_search.limit
    return replace(verdict, account=account, tested_moves=moves, limit=limit)


class _Case:
    def __init__(self, machine: Machine, subject: Subject, rng: random.Random) -> None:
        self._world, self._start, self._here = subject
        self._rng = rng
        self._declared = self._world if isinstance(self._world, World) else None
        self._random_start = self._declared is not None and chooses(self._declared.ir.start)
        machine.require_deterministic()
        machine = machine.canonical_form()
        if self._random_start and self._here is None:
            machine = machine.at(machine.state, start=None)  # that was the start of just one box
        self._machine = machine
        self._placed = functools.lru_cache(maxsize=1)(self._place)
        self.walked = 0

    # Where the model must be right

    def _origins(self) -> list[_Origin]:
        """Where the box stands, and a start."""
        here = [] if self._here is None else [self._paired(self._here, self._machine.state, True)]
        return [*here, self._placed(self._any_start())]

    def _paired(self, state: State, placing: State, is_here: bool = False) -> _Origin:
        """A Mealy machine has no output before its first move, so it takes the other side's."""
        if is_silent(self._world, state):
            state = Arrival(state.node, self._readings(self._machine, placing))
        elif is_silent(self._machine, placing):
            placing = Arrival(placing.node, self._readings(self._world, state))
        return _Origin(state, [placing], is_here)

    def _readings(self, system: Dynamics, state: State) -> tuple[Hashable, ...]:
        with contextlib.suppress(RunError):  # it shows again when the model is compared
            return tuple(system.read(state, sensor) for sensor in self._machine.sensors)
        return (UNKNOWN,) * len(system.sensors)

    def _any_start(self) -> State:
        if self._declared and self._start is None:
            return self._declared.initial(self._rng.choice)
        return self._start

    def _place(self, start: State) -> _Origin:
        machine = self._machine
        if machine.start is not None:
            return self._paired(start, machine.start)
        answer = functools.partial(self._answer, start)
        placings = machine.placings(answer, is_silent(self._world, start))
        return self._paired(start, *placings) if len(placings) == 1 else _Origin(start, placings)

    def _answer(self, state: State, test: Test) -> Hashable:
        box = _Walker(self._world, state, self._rng)
        with contextlib.suppress(RunError):  # it shows again when the model is compared
            for action in test.actions:
                box.act(action)
            return box.sense(test.sensor)
        return UNKNOWN

    # Search

    def search(self, limit: int, allowance: Allowance) -> Verdict:
        limit = affordable(limit, (self._machine.state, self._any_start()))
        product = Product(self._machine, self._world, limit, allowance)
        origins: Iterable[_Origin] = self._origins()
        if self._declared and self._start is None:
            others = other_starts(self._declared, product.covered, 4 * limit, allowance)
            origins = itertools.chain(origins, map(self._placed, others))
        for origin in origins:
            if found := product.mismatch((placing, origin.state) for placing in origin.placings):
                return self._refuted(origin, found[1], self._holds_here(product))
        mine = self._machine.state
        if not is_silent(self._machine, mine) and all(state != mine for state, _ in product.exact):
            found = product.mismatch([(mine, state) for _, state in product.exact])
            if found:
                (_, state), mismatch = found
                account = (
                    "the model's moves fit the world, but it stands in no state that the world "
                    f"can be in. From the nearest{self._shown(state)}, {mismatch}"
                )
                return Verdict("refuted", account, mismatch.moves, state)
        count = len(product.covered)
        return self._proved(f"a search of {count:,} state{'s' * (count != 1)}")

    def _holds_here(self, product: Product) -> str:
        if self._here is None or not product.exact:
            return ""
        return (
            ". The model is right from where the box stands, but no move leads back from there: "
            f"it covers only {len(product.covered):,} of the world's states"
        )

    # Random moves

    def walk(self, moves: int, allowance: Allowance) -> Verdict | None:
        """Walks are of many lengths, since a long one may spend itself in a trap."""
        end = self.walked + moves
        for length in itertools.cycle((500, 10, 30, 100)):
            for origin in self._origins():
                follower, box = (
                    self._follower(origin),
                    _Walker(self._world, origin.state, self._rng),
                )
                aimed = aimed_moves(follower, self._machine, self._rng)
                if found := _follow(follower, box, until(allowance, aimed, length)):
                    replay = functools.partial(self._replay, origin)
                    return self._refuted(origin, shortened(found, replay, allowance))
                self.walked += len(follower.moves)
            if self.walked >= end or not allowance.seconds_left:
                break
        return None

    def _follower(self, origin: _Origin) -> Follower:
        return Follower(self._machine, origin.placings)

    def _replay(self, origin: _Origin, moves: Moves) -> Mismatch | None:
        return _follow(self._follower(origin), _Walker(self._world, origin.state, self._rng), moves)

    # Conformance tests

    def conform(self, limits: Limits) -> Verdict:
        """The world as a black box, whose reset leads to an origin."""
        origins, machine = self._origins(), self._machine
        origin = origins[-1] if len(origins[-1].placings) == 1 else origins[0]
        placing, anywhere = origin.placings[0], len(origin.placings) > 1
        machine = machine.at(placing, start=None if anywhere else placing)
        box = _Walker(self._world, origin.state, self._rng)
        trial = Trial(machine, box, anywhere, self._rng)
        try:
            verdict = trial.run(limits)
        except RunError as failure:
            return self._refuted(origin, Mismatch(tuple(box.moves), failed(failure)))
        return self._refuted(origin, trial.mismatch) if trial.mismatch else verdict

    # Induction

    def induct(self, allowance: Allowance) -> Verdict:
        world, origins = self._declared, self._origins()
        if world is None:
            raise TooHardError("the world has no formulas")
        tests = tests_of(self._machine)
        if refuted := self._probe(origins, (), tests, allowance):  # checks the model's values
            return refuted
        system = System(world.ir, allowance)
        start = system.start if self._start is None else system.at(self._start)
        here = [] if self._here is None else [system.at(self._here)]
        known = [*(origin.state for origin in origins), *(self._any_start() for _ in range(20))]
        prover = Prover(system, [*here, start], wander(world, known, self._rng))
        outcomes = prover.outcomes
        claim = claim_of(self._machine, tests, outcomes)
        readable = outcomes.can_read(world.ir.sensors.values())
        always = terms.every((claim.always, outcomes.can_move(), readable))
        longer = [test.after(action) for test in tests for action in world.actions]
        if always != 1 and (refuted := self._probe(origins, (), longer, allowance)):
            return refuted  # far sooner than the solver would give up
        with contextlib.suppress(TooHardError):
            stage = allowance.stage(0.6)
            if (
                all(prover.holds_at(step, claim.here, stage) for step in here)
                and prover.holds_at(start, claim.at_start, stage)
                and prover.proves(always, stage)
            ):
                return self._proved("induction", values_checked=bool(here))
        if run := prover.counterexample(always, allowance):
            origin = origins[0] if run.start == self._here else self._placed(run.start)
            if refuted := self._probe([origin], run.moves, [*tests, *longer], allowance):
                return refuted
        raise TooHardError("no invariant that was tried is strong enough")

    def _probe(
        self, origins: Sequence[_Origin], first: Moves, tests: Sequence[Test], allowance: Allowance
    ) -> Verdict | None:
        """From each origin, makes the first moves and then checks each test."""
        for origin in origins:
            follower, box = self._follower(origin), _Walker(self._world, origin.state, self._rng)
            if found := _follow(follower, box, first):
                return self._refuted(origin, found)
            for test in tests:
                allowance.check()
                predicted = self._machine.predict(follower.states[0], test)
                if predicted is UNKNOWN or predicted != self._answer(box.state, test):
                    if found := self._replay(origin, (*first, *test.actions)):
                        return self._refuted(origin, found)
                    if origin.is_here:
                        raise TooHardError("the readings may depend on chance")
        return None

    # Verdicts

    def _proved(self, how: str, values_checked: bool = True) -> Verdict:
        start = "the start"
        if self._random_start:
            start = "every start" if self._start is None else "this box's start"
        scope = start if self._here is None else f"where the box stands, and from {start}"
        luck = ", however chance falls" if is_stochastic(self._world) else ""
        account = f"the model foresees every reading after any moves from {scope}{luck} (by {how})"
        if not values_checked:
            account += ". With no box to compare, its current values were not checked"
        return Verdict("proved", account)

    def _refuted(self, origin: _Origin, found: Mismatch, remark: str = "") -> Verdict:
        luck = "as chance may fall, " if is_stochastic(self._world) else ""
        if origin.is_here:
            return Verdict("refuted", f"{luck}{found}", found.moves)
        start = f"a start{self._shown(origin.state)}" if self._random_start else "the start"
        best = ", even in the model's best state for it" if len(origin.placings) > 1 else ""
        account = f"from {start}{best}, {luck}{found}{remark}"
        return Verdict("refuted", account, found.moves, origin.state)

    def _shown(self, state: State) -> str:
        return f" ({described(self._declared, state)})" if self._declared else ""
