"""The figures of a declared world: from a list of its states, or else from its formulas."""

import contextlib
import itertools
import random
from collections.abc import Iterator, Sequence

from ..check import ir
from ..core.budget import Allowance, TooHardError
from ..core.dynamics import State
from ..core.errors import RunError
from .analysis import FIGURES, Analysis
from .classes import Classes
from .effort import within
from .induction import Prover
from .smt import solver, terms
from .smt.terms import Scalar
from .space import BrokenError, Space, acts, inspections
from .starts import other_starts
from .system import Step, System
from .worlds import (
    Run,
    World,
    affordable,
    can_fail,
    chooses,
    described,
    results,
    spelt,
    stepper,
    wander,
)

_MANY_STATES = 200_000
_DRAWN_STARTS = 20
_SAMPLES = 200
_WALKS, _WALK_LENGTH = 10, 2_000
_REDUCED_FIGURES = ("distinguishable", "diversity", "permutation")
_BY_CHANCE = "it has no meaning where a move can have several results"


def analyse(world: World, max_states: int | None, allowance: Allowance) -> Analysis:
    try:
        with within(allowance):
            return _Analyst(world, max_states, allowance).analysis()
    except RunError as failure:
        account = f"the world fails as it starts:\n{failure}"
        return Analysis(safe=False, broken_by=(), failure=account)


class _Analyst:
    def __init__(self, world: World, limit: int | None, allowance: Allowance) -> None:
        self._world, self._allowance = world, allowance
        self._rng = random.Random(0)
        draws = (world.initial(self._rng.choice) for _ in range(_DRAWN_STARTS))
        self._starts: list[State] = list(dict.fromkeys(draws))
        self._limit = limit or affordable(_MANY_STATES, self._starts[0])
        self._shortest = False  # whether a failing run is known to be the shortest
        self.found = Analysis()

    def analysis(self) -> Analysis:
        """Raises RunError if a start fails."""
        try:
            self._work()
        except BrokenError as broken:
            return self._account_of(broken)
        return self.found

    def _work(self) -> None:
        space = None
        with self._trying("states"):
            space = self._space(self._allowance.stage(0.5))
        if space:
            self._from_list(space)
        else:
            self._walk(self._allowance.stage(0.1))
            with self._trying("safe"):
                self._from_formulas()
        unknown = self.found.unknown
        for figure in (name for name in FIGURES if getattr(self.found, name) is None):
            unknown.setdefault(figure, next(iter(unknown.values())))

    @contextlib.contextmanager
    def _trying(self, figure: str) -> Iterator[None]:
        try:
            yield
        except TooHardError as obstacle:
            self.found.unknown[figure] = str(obstacle)
            self.found.limit = self.found.limit or obstacle.limit

    # From a list of the states

    def _space(self, allowance: Allowance) -> Space:
        """A few starts come first: mostly they reach the others, or too many states."""
        self._shortest = not chooses(self._world.ir.start)
        space = Space(self._world, self._starts, self._limit, allowance)
        if others := list(other_starts(self._world, space.numbers, 4 * self._limit, allowance)):
            self._shortest = True
            return Space(self._world, self._starts + others, self._limit, allowance)
        return space

    def _from_list(self, space: Space) -> None:
        found = self.found
        found.states, found.safe = len(space.numbers), True
        found.strongly_connected = space.strongly_connected()
        with self._trying("idle_actions"):
            found.idle_actions = space.idle_actions(self._allowance.stage(0.5))
        if not space.deterministic:
            found.unknown.update(dict.fromkeys(_REDUCED_FIGURES, _BY_CHANCE))
            return
        with self._trying("distinguishable"):
            reduced = space.reduced(self._allowance)
            found.distinguishable, found.permutation = reduced.states, reduced.permutation
            with self._trying("diversity"):
                found.diversity = reduced.diversity(self._allowance)

    # From formulas

    def _walk(self, allowance: Allowance) -> None:
        """Looks for a failure that lies deeper than the list went."""
        self._shortest = False
        world = self._world
        if not can_fail(
            *itertools.chain(*world.ir.actions.values()), *self._read(), *world.ir.invariants
        ):
            return
        for start in itertools.islice(itertools.cycle(self._starts), _WALKS):
            moves = self._rng.choices(world.actions, k=_WALK_LENGTH)
            self._try_out(Run(start, tuple(moves)), allowance)

    def _try_out(self, run: Run, allowance: Allowance) -> None:
        """Raises BrokenError if the run fails, as chance falls."""
        state, step, checks = run.start, stepper(self._world, self._rng), inspections(self._world)
        for count, action in enumerate(run.moves, 1):
            if not allowance.seconds_left:
                return
            try:
                state = step(state, action)
                for check in checks:
                    check(state)
            except RunError as failure:
                raise BrokenError(Run(run.start, run.moves[:count]), failure) from None

    def _read(self) -> list[ir.Expr]:
        world = self._world.ir
        return [*world.sensors.values(), *([world.goal] if world.goal else [])]

    def _prover(self, allowance: Allowance) -> Prover:
        system = System(self._world.ir, allowance)
        return Prover(system, [system.start], wander(self._world, self._starts, self._rng))

    def _from_formulas(self) -> None:
        found, allowance = self.found, self._allowance
        samples = list(itertools.islice(wander(self._world, self._starts, self._rng), _SAMPLES))
        with self._trying("idle_actions"):
            found.idle_actions = self._idle_actions(samples, allowance.stage(0.1))
        prover = self._prover(allowance.stage(0.6))
        root = self._safe_before_scrambling(prover.system, allowance.stage(0.15))
        if root is None:
            self._prove_safe(prover, allowance.stage(0.25))
        found.safe = True
        if self._world.stochastic:
            found.unknown.update(dict.fromkeys(_REDUCED_FIGURES, "the world has chance in it"))
            return
        with self._trying("diversity"):
            prover.system.allowance = stage = allowance.stage(0.25)
            classes = Classes(self._world, prover, samples, stage)
            found.diversity, found.permutation = len(classes.edges), classes.permutation
        with self._trying("strongly_connected"):
            prover.system.allowance = stage = allowance.stage(0.1)
            if _is_reversible(root or prover, stage):
                found.permutation = True
                if root or not chooses(self._world.ir.start):  # one state reaches all the others
                    found.strongly_connected = True

    def _safety(self, prover: Prover) -> Scalar:
        return terms.both(prover.outcomes.can_move(), prover.outcomes.can_read(self._read()))

    def _safe_before_scrambling(self, system: System, allowance: Allowance) -> Prover | None:
        """A prover for all that the unscrambled state reaches, if none of that can fail."""
        with contextlib.suppress(TooHardError):
            if (solved := system.unscrambled()) is not None:
                reached = wander(self._world, [solved], self._rng)
                root = Prover(system, [system.at(solved)], reached)
                if root.proves(self._safety(root), allowance):
                    return root
        return None

    def _prove_safe(self, prover: Prover, allowance: Allowance) -> None:
        _check_starts(prover.system, allowance)
        with contextlib.suppress(TooHardError):
            if prover.proves(self._safety(prover), allowance.stage(0.6)):
                return
        if broken := self._shortest_failure(prover, allowance):
            raise broken
        raise TooHardError("no failure was found, and no proof that there is none")

    def _shortest_failure(self, prover: Prover, allowance: Allowance) -> BrokenError | None:
        readable = prover.outcomes.can_read(self._read())
        with contextlib.suppress(TooHardError):
            if run := prover.counterexample(self._safety(prover), allowance):
                # A reading that fails there takes one move fewer than an action that does.
                sooner = prover.counterexample(readable, allowance, longest=len(run.moves))
                return self._failure_at_end(sooner or run, allowance)
        return None

    def _failure_at_end(self, run: Run, allowance: Allowance) -> BrokenError | None:
        """Replays what the solver found: a run to a state in which something more fails."""
        states = {run.start: None}
        try:
            for action in run.moves:
                allowance.check()
                states = {
                    s: None for state in states for s, _ in results(self._world, state, action)
                }
            Space(self._world, states, self._limit + len(states), allowance)
        except BrokenError as broken:
            self._shortest = True
            return BrokenError(Run(run.start, run.moves + broken.run.moves), broken.failure)
        return None

    def _idle_actions(self, samples: Sequence[State], allowance: Allowance) -> tuple[str, ...]:
        world = self._world
        idle = tuple(a for a in world.actions if not any(_acts(world, s, a) for s in samples))
        if idle:
            prover = self._prover(allowance)
            return tuple(action for action in idle if self._is_idle(prover, action, allowance))
        return ()

    def _is_idle(self, prover: Prover, action: str, allowance: Allowance) -> bool:
        step = prover.system.steps[action]
        stays = terms.both(prover.system.meet(step, Step({})), terms.negate(step.fails))
        if prover.proves(terms.both(stays, terms.negate(step.rewards)), allowance):
            return True
        if prover.counterexample(stays, allowance):
            return False
        raise TooHardError(f"`{action}` was never seen to do anything")

    # Failures

    def _account_of(self, broken: BrokenError) -> Analysis:
        if not self._shortest:
            broken = self._shortened(broken)
        start, moves = broken.run
        kind = (
            "shortest run that fails"
            if self._shortest
            else "run that fails, maybe not the shortest"
        )
        origin = f", from {described(self._world, start)}" if chooses(self._world.ir.start) else ""
        text = f"the world fails {spelt(moves)} ({kind}{origin}):\n{broken.failure}"
        return Analysis(safe=False, broken_by=moves, broken_from=start, failure=text)

    def _shortened(self, broken: BrokenError) -> BrokenError:
        with contextlib.suppress(TooHardError):
            allowance = self._allowance.stage(0.3)
            starts = other_starts(self._world, (), self._limit, allowance)
            try:
                Space(self._world, starts, self._limit, allowance)
            except BrokenError as shortest:
                self._shortest = True
                return shortest
        with contextlib.suppress(TooHardError):
            allowance = self._allowance.stage(0.3)
            prover = self._prover(allowance)
            _check_starts(prover.system, allowance)
            return self._shortest_failure(prover, allowance) or broken
        return broken


def _check_starts(system: System, allowance: Allowance) -> None:
    if solver.solve(system.start.fails, allowance) is not None:
        raise RunError("one of its rarer draws makes `start` fail, or breaks an invariant")


def _is_reversible(prover: Prover, allowance: Allowance) -> bool:
    """Whether every action is shown to be undone by repeating it."""
    return all(prover.is_one_to_one(step, allowance) for step in prover.system.steps.values())


def _acts(world: World, state: State, action: str) -> bool:
    try:
        return acts(world, state, action)
    except RunError:
        return True
