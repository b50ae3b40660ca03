"""The learner of register machines."""

import itertools
import random
from collections.abc import Callable, Iterator

from ..learner import DeadEndError
from ..probe import Probe
from ..protocol import UNKNOWN
from ..register_machine import Configuration, Constant, RegisterMachine, Transition
from ..trace import RESET, Word
from . import tuning
from .alphabet import Alphabet, Family, Letters, candidates, find_families
from .control import ControlLearner
from .graph import ABSENT, Edge, Graph
from .merging import Merger
from .patterns import AdriftError, NewDataSensorError, OutsideError, Patterns
from .planner import Detour, Planner
from .result import register_machine
from .walk import UNREAD, Threads, Walk


class RegisterLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool = False) -> None:
        self._probe, self._rng, self._use_reset = probe, rng, use_reset
        self._attempt: _Attempt | None = None
        self._steps = self._learn()
        self.families: list[Family] = []
        self.experiments = 0

    @property
    def converged(self) -> bool:
        return self._attempt is not None and self._attempt.converged

    @property
    def checking(self) -> bool:
        return self._attempt is not None and self._attempt.checking

    @property
    def size(self) -> int:
        return len(self._attempt.control.access) if self._attempt else 0

    @property
    def settled(self) -> int:
        return self._attempt.settled if self._attempt else 0

    @property
    def misfit(self) -> int:
        return self._attempt.misfit if self._attempt else 0

    def step(self) -> None:
        self.experiments += 1
        next(self._steps)

    def machine(self) -> RegisterMachine:
        if self._attempt:
            return self._attempt.machine()
        trace = self._probe.trace
        rows = ((Transition(0, ()),) * len(trace.actions),)
        shown = ((Constant(UNKNOWN),) * len(trace.sensors),)
        return RegisterMachine(trace.actions, trace.sensors, rows, shown, Configuration(0, ()))

    def _learn(self) -> Iterator[None]:
        groups = candidates(self._probe.trace.actions)
        for family in find_families(self._probe, self._rng, self._use_reset, groups):
            self.families += [family] if family else []
            yield
        reason = "no actions whose names differ in one part were seen to write values"
        # A family may show its value and steer control too, as an address does.
        fewer = [[family] for family in self.families if len(self.families) > 1]
        for families in filter(None, [self.families, *fewer]):
            try:
                yield from self._learn_with(families)
            except OutsideError as error:
                reason, self._attempt = str(error), None
        raise DeadEndError(
            "refuted",
            f"The box does not seem to be a control automaton with registers: {reason}. "
            "The method auto tries other kinds of model.",
        )

    def _learn_with(self, families: list[Family]) -> Iterator[None]:
        alphabet = Alphabet(len(self._probe.trace.actions), families, self._rng)
        patterns = Patterns(self._probe, alphabet, self._rng, self._use_reset)
        while True:
            self._attempt = None
            try:
                yield from patterns.find_anchor()
                self._attempt = _Attempt(
                    self._probe, alphabet, patterns, self._rng, self._use_reset
                )
                yield from self._attempt.run()
            except (AdriftError, NewDataSensorError):
                yield


class _Attempt:
    """Control and registers in turns, with one alphabet and one anchor."""

    def __init__(
        self,
        probe: Probe,
        alphabet: Alphabet,
        patterns: Patterns,
        rng: random.Random,
        use_reset: bool,
    ) -> None:
        self._probe, self._trace, self._rng, self._use_reset = probe, probe.trace, rng, use_reset
        self._alphabet, self._patterns = alphabet, patterns
        self.control = ControlLearner(patterns, alphabet, rng)
        self._walk = Walk(self._trace, alphabet)
        self._walked = -1  # the time at which the walk ends
        self._new_graph()
        self.checking = self.converged = False
        self.settled = self.misfit = 0

    def _new_graph(self) -> None:
        self._graph = Graph(self.control.targets, len(self._trace.sensors), self._use_reset)
        self._merger = Merger(self._graph, min(map(len, self._alphabet.families)))
        self._planner = Planner(self._graph, self._alphabet, self._rng)

    @property
    def _scale(self) -> int:
        """A burst that is longer than the model is deep."""
        depth = max(*map(len, self.control.access), self._graph.width // 2)
        return max(tuning.LEAST_SCALE, depth + depth // 3 + 1)

    def run(self) -> Iterator[None]:
        walk = self._walk
        while True:
            began = len(walk)
            yield from self._test_control(int(self._in_vain * tuning.CONTROL_SHARE))
            yield from self._learn_registers(began + max(tuning.LEAST_TURN, began // 2))
            self._in_vain = len(walk) - began

    _in_vain = 0

    def _test_control(self, moves: int) -> Iterator[None]:
        """For so many moves, and until enough tests in a row have passed."""
        control, passes, end = self.control, 0, self._trace.now + moves
        while self._trace.now < end or (
            passes < tuning.PASSES + tuning.PASSES_PER_STATE * len(control.access)
        ):
            targets = control.targets
            yield from control.test(self._scale)
            passes = passes + 1 if targets is control.targets else 0

    def _learn_registers(self, until: int) -> Iterator[None]:
        """Until the walk is so long, or control has changed."""
        if self._graph.targets is not self.control.targets:
            self._new_graph()
        self._join()
        while len(self._walk) < until:
            self._walk.follow(self._graph)
            yield from self.control.watch(self._walk)
            if self._graph.targets is not self.control.targets:
                return
            while self._merger.review(self._threads()):
                yield
            self._planner.brief()
            if edges := self._graph.open_edges:
                self._explore(edges)
                yield
            else:
                yield from self._check()
                if self._graph.targets is not self.control.targets:
                    return

    def _explore(self, edges: list[Edge]) -> None:
        walk, planner = self._walk, self._planner
        batch = max(tuning.LEAST_BATCH, int(tuning.BATCH_SHARE * (len(walk) - walk.first)))
        self._go(batch, lambda here: planner.experiment(here, edges, self._merger.evidence))
        for detour in planner.detours():
            if self._carries(detour):
                self._graph.connect(detour.source, detour.way, detour.register)
                planner.brief()

    def _carries(self, detour: Detour) -> bool:
        """Whether the word's last reading follows its first write."""
        walk, members = self._walk, self._alphabet.members[detour.word[0]]
        for turn in range(tuning.ECHOES):
            walk.follow(self._graph)
            route = self._planner.route(walk.states[-1], detour.start)
            member, rest = members[turn % len(members)], self._alphabet.spelt(detour.word[1:])
            self._run([*self._alphabet.spelt(route), member, *rest])
            if self._alphabet.written[member] not in walk.readings[-1]:
                return False
        return True

    def _threads(self) -> Threads:
        walk, graph = self._walk, self._graph
        memory = max(tuning.LEAST_MEMORY, tuning.MEMORY_PER_EDGE * graph.sources.size)
        walk.first = max(0, len(walk) - memory)
        if (len(walk) - walk.first) * graph.width > tuning.MOST_CELLS:
            raise OutsideError("its registers grew without end")
        return Threads(graph, walk)

    def _join(self) -> None:
        """Other moves have been made since the walk's last, so it starts afresh."""
        if self._walked != self._trace.now:
            self._patterns.go_home()
            self._walk.begin(self._trace.now - self._use_reset)
            self._walk.extend(self._trace.now - self._use_reset, self._trace.now)
            self._walked = self._trace.now

    def _go(self, moves: int, experiment: Callable[[int], Letters]) -> None:
        """At least so many moves of experiments, each made for the state that it starts in."""
        self._join()
        self._walk.follow(self._graph)
        here, letters = self._walk.states[-1], list[int]()
        while len(letters) < moves:
            letters += (word := experiment(here))
            here = self._graph.after(here, word)
        self._run(self._alphabet.spelt(letters))

    def _run(self, word: Word) -> None:
        self._probe.run(word)
        self._walk.extend(self._walked, self._trace.now)
        self._walked = self._trace.now

    # The check

    def _check(self) -> Iterator[None]:
        """Ends at a surprise, which may be the control's fault; else the graph will take it."""
        self.checking, self.settled = True, self._probe.moves
        yield from self._until_surprised()
        self.checking = self.converged = False
        self.misfit = 0
        if (moment := self._threads().surprise) is not None:
            yield from self._examine(self._walk.lead(moment))

    def _until_surprised(self) -> Iterator[None]:
        graph, rng = self._graph, self._rng
        edges = graph.edges(graph.sources != ABSENT)

        def test(here: int) -> Letters:
            if rng.random() < 0.7:
                return self._planner.experiment(here, edges, {})
            return self._patterns.suffix(self._scale, rng.randrange(4))

        moves = tuning.LEAST_CHECK + tuning.CHECK_PER_EDGE * len(edges)
        for share in itertools.chain((16, 16, 8, 4, 2), itertools.repeat(0)):
            if share:
                self._go(moves // share, test)
            threads = self._threads()
            if threads.surprise is not None:
                return
            if not share:
                if self._walked != self._trace.now or not self._placed(threads):
                    self._go(tuning.LEAST_BATCH, test)
                    continue
                break
            yield
        if self._use_reset:
            pass
        self.converged = True
        yield
        self._take(self._walked)

    def _placed(self, threads: Threads) -> bool:
        return UNREAD not in threads.values[-1, : len(self._graph.tests[self._walk.states[-1]])]

    def _take(self, since: int) -> None:
        """The moves of a failed conformance test. Only the last of them have readings."""
        trace, walk = self._trace, self._walk
        first = max(since, trace.now - 5 * tuning.LEAD_UP)
        if first > since:
            walk.begin(first, self._lead(walk.lead(len(walk) - 1), trace.moves[since:first]))
        walk.extend(first, trace.now)
        self._walked = trace.now

    def _lead(self, letters: Letters, moves: list[int]) -> Letters:
        if RESET in moves:
            letters, moves = (), moves[len(moves) - moves[::-1].index(RESET) :]
        return *letters, *map(self._alphabet.letter.__getitem__, moves)

    def _examine(self, word: Letters) -> Iterator[None]:
        """Tests control on the moves before a surprise, from ever further back."""
        control, targets = self.control, self.control.targets
        for length in 3 * self._scale, tuning.LEAD_UP:
            recent = control.shortened(word, length)
            for cut in 2, self._scale:
                if targets is control.targets and cut < len(recent):
                    yield from control.examine(recent[:-cut], recent[-cut:])
            if not self._was_converged:
                return

    _was_converged = False

    def machine(self) -> RegisterMachine:
        graph, walk = self._graph, self._walk
        here, held = 0, [UNREAD] * graph.width
        if self._walked == self._trace.now:
            held, here = Threads(graph, walk).values[-1].tolist(), walk.states[-1]
        return register_machine(graph, self._alphabet, self._trace, here, held)
