"""The figures of a declared world: from a list of its states, or else from its formulas."""

import contextlib
import itertools
import random
from collections.abc import Iterator, Sequence

from ..check import ir
from ..core.dynamics import State
from ..core.errors import RunError
from .analysis import FIGURES, Analysis
from .classes import Classes
from .effort import Clock, TooHardError, affordable
from .induction import Prover
from .smt import solver, terms
from .smt.terms import Scalar
from .space import BrokenError, Space, acts, inspections
from .starts import other_starts
from .system import Step, System
from .worlds import Run, World, can_fail, chooses, described, results, spelt, stepper, wander

_MANY_STATES = 200_000
_DRAWN_STARTS = 20
_SAMPLES = 200
_WALKS, _WALK_LENGTH = 10, 2_000
_REDUCED_FIGURES = ("distinguishable", "diversity", "permutation")
_BY_CHANCE = "it has no meaning where a move can have several results"


def analyse(world: World, max_states: int | None, clock: Clock) -> Analysis:
    try:
        return _Analyst(world, max_states, clock).analysis()
    except RunError as failure:
        account = f"the world fails as it starts:\n{failure}"
        return Analysis(safe=False, broken_by=(), failure=account)


class _Analyst:
    def __init__(self, world: World, limit: int | None, clock: Clock) -> None:
        self._world, self._clock = world, clock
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
            space = self._space(self._clock.share(0.5))
        if space:
            self._from_list(space)
        else:
            self._walk(self._clock.share(0.1))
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

    # From a list of the states

    def _space(self, clock: Clock) -> Space:
        """A few starts come first: mostly they reach the others, or too many states."""
        self._shortest = not chooses(self._world.ir.start)
        space = Space(self._world, self._starts, self._limit, clock)
        if others := list(other_starts(self._world, space.numbers, 4 * self._limit, clock)):
            self._shortest = True
            return Space(self._world, self._starts + others, self._limit, clock)
        return space

    def _from_list(self, space: Space) -> None:
        found = self.found
        found.states, found.safe = len(space.numbers), True
        found.strongly_connected = space.strongly_connected()
        found.idle_actions = space.idle_actions()
        if not space.deterministic:
            found.unknown.update(dict.fromkeys(_REDUCED_FIGURES, _BY_CHANCE))
            return
        with self._trying("distinguishable"):
            reduced = space.reduced(self._clock)
            found.distinguishable, found.permutation = reduced.states, reduced.permutation
            with self._trying("diversity"):
                found.diversity = reduced.diversity(self._clock)

    # From formulas

    def _walk(self, clock: Clock) -> None:
        """Looks for a failure that lies deeper than the list went."""
        self._shortest = False
        world = self._world
        if not can_fail(
            *itertools.chain(*world.ir.actions.values()), *self._read(), *world.ir.invariants
        ):
            return
        for start in itertools.islice(itertools.cycle(self._starts), _WALKS):
            moves = self._rng.choices(world.actions, k=_WALK_LENGTH)
            self._try_out(Run(start, tuple(moves)), clock)

    def _try_out(self, run: Run, clock: Clock) -> None:
        """Raises BrokenError if the run fails, as chance falls."""
        state, step, checks = run.start, stepper(self._world, self._rng), inspections(self._world)
        for count, action in enumerate(run.moves, 1):
            if not clock.left:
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

    def _prover(self, clock: Clock) -> Prover:
        system = System(self._world.ir, clock)
        return Prover(system, [system.start], wander(self._world, self._starts, self._rng))

    def _from_formulas(self) -> None:
        found, clock = self.found, self._clock
        samples = list(itertools.islice(wander(self._world, self._starts, self._rng), _SAMPLES))
        with self._trying("idle_actions"):
            found.idle_actions = self._idle_actions(samples, clock.share(0.1))
        prover = self._prover(clock.share(0.6))
        root = self._safe_before_scrambling(prover.system, clock.share(0.15))
        if root is None:
            self._prove_safe(prover, clock.share(0.25))
        found.safe = True
        if self._world.stochastic:
            found.unknown.update(dict.fromkeys(_REDUCED_FIGURES, "the world has chance in it"))
            return
        with self._trying("diversity"):
            prover.system.clock = stage = clock.share(0.25)
            classes = Classes(self._world, prover, samples, stage)
            found.diversity, found.permutation = len(classes.edges), classes.permutation
        with self._trying("strongly_connected"):
            prover.system.clock = stage = clock.share(0.1)
            if _is_reversible(root or prover, stage):
                found.permutation = True
                if root or not chooses(self._world.ir.start):  # one state reaches all the others
                    found.strongly_connected = True

    def _safety(self, prover: Prover) -> Scalar:
        return terms.both(prover.outcomes.can_move(), prover.outcomes.can_read(self._read()))

    def _safe_before_scrambling(self, system: System, clock: Clock) -> Prover | None:
        """A prover for all that the unscrambled state reaches, if none of that can fail."""
        with contextlib.suppress(TooHardError):
            if (solved := system.unscrambled()) is not None:
                reached = wander(self._world, [solved], self._rng)
                root = Prover(system, [system.at(solved)], reached)
                if root.proves(self._safety(root), clock):
                    return root
        return None

    def _prove_safe(self, prover: Prover, clock: Clock) -> None:
        _check_starts(prover.system, clock)
        with contextlib.suppress(TooHardError):
            if prover.proves(self._safety(prover), clock.share(0.6)):
                return
        if broken := self._shortest_failure(prover, clock):
            raise broken
        raise TooHardError("no failure was found, and no proof that there is none")

    def _shortest_failure(self, prover: Prover, clock: Clock) -> BrokenError | None:
        readable = prover.outcomes.can_read(self._read())
        with contextlib.suppress(TooHardError):
            if run := prover.counterexample(self._safety(prover), clock):
                # A reading that fails there takes one move fewer than an action that does.
                sooner = prover.counterexample(readable, clock, longest=len(run.moves))
                return self._failure_at_end(sooner or run, clock)
        return None

    def _failure_at_end(self, run: Run, clock: Clock) -> BrokenError | None:
        """Replays what the solver found: a run to a state in which something more fails."""
        states = {run.start: None}
        try:
            for action in run.moves:
                clock.check()
                states = {
                    s: None for state in states for s, _ in results(self._world, state, action)
                }
            Space(self._world, states, self._limit + len(states), clock)
        except BrokenError as broken:
            self._shortest = True
            return BrokenError(Run(run.start, run.moves + broken.run.moves), broken.failure)
        return None

    def _idle_actions(self, samples: Sequence[State], clock: Clock) -> tuple[str, ...]:
        world = self._world
        idle = tuple(a for a in world.actions if not any(_acts(world, s, a) for s in samples))
        if idle:
            prover = self._prover(clock)
            return tuple(action for action in idle if self._is_idle(prover, action, clock))
        return ()

    def _is_idle(self, prover: Prover, action: str, clock: Clock) -> bool:
        step = prover.system.steps[action]
        stays = terms.both(prover.system.meet(step, Step({})), terms.negate(step.fails))
        if prover.proves(terms.both(stays, terms.negate(step.rewards)), clock):
            return True
        if prover.counterexample(stays, clock):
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
            clock = self._clock.share(0.3)
            starts = other_starts(self._world, (), self._limit, clock)
            try:
                Space(self._world, starts, self._limit, clock)
            except BrokenError as shortest:
                self._shortest = True
                return shortest
        with contextlib.suppress(TooHardError):
            clock = self._clock.share(0.3)
            prover = self._prover(clock)
            _check_starts(prover.system, clock)
            return self._shortest_failure(prover, clock) or broken
        return broken


def _check_starts(system: System, clock: Clock) -> None:
    if solver.solve(system.start.fails, clock) is not None:
        raise RunError("one of its rarer draws makes `start` fail, or breaks an invariant")


def _is_reversible(prover: Prover, clock: Clock) -> bool:
    """Whether every action is shown to be undone by repeating it."""
    return all(prover.is_one_to_one(step, clock) for step in prover.system.steps.values())


def _acts(world: World, state: State, action: str) -> bool:
    try:
        return acts(world, state, action)
    except RunError:
        return True
