"""Control and registers in turns, with one alphabet and one anchor."""

import math
import random
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from itertools import product, takewhile

from ..probe import Probe
from ..register_machine import RegisterMachine
from ..trace import RESET, Word
from . import tuning
from .alphabet import Letters
from .control import ControlLearner
from .graph import ABSENT, WRITE, Edge, Filler, Graph, Register, constant
from .merging import Doubt, Merger
from .patterns import OutsideError, Patterns
from .planner import Planner
from .replay import misfits
from .result import register_machine
from .walk import UNREAD, Threads, Walk


class Attempt:
    """Its generators yield wherever others may take a turn."""

    def __init__(self, probe: Probe, patterns: Patterns, rng: random.Random) -> None:
        self._probe, self._trace, self._rng = probe, probe.trace, rng
        self._patterns, self._alphabet = patterns, patterns.alphabet
        self.control = ControlLearner(patterns, self._alphabet, rng)
        self._walk = Walk(self._trace, self._alphabet)
        self._new_graph()
        self._join()
        self._anchored = self._trace.moves.index(RESET) if patterns.use_reset else self._trace.now
        self._unexplained = Counter[int]()
        self.checking = self.converged = False
        self.settled = 0
        self.misfits: list[int] = []

    def run(self) -> Iterator[None]:
        """Wrong control seldom contradicts the walk; it stalls it. So it is tested to the end."""
        walk, in_vain = self._walk, 0
        while True:
            yield from self._test_control(int(in_vain * tuning.CONTROL_SHARE))
            began = len(walk)
            if self._outdated or self._graph.strikes.total() > 2 * len(self._graph.defining):
                self._new_graph()
            while not self._outdated and len(walk) < began + max(tuning.LEAST_TURN, began // 2):
                yield from self._learn_registers()
            in_vain = len(walk) - began

    def machine(self) -> RegisterMachine:
        graph, walk = self._graph, self._walk
        walk.take(self._trace.now)
        held = Threads(graph, walk).values[-1].tolist()
        return register_machine(graph, self._alphabet, self._trace, walk.states[-1], held)

    # Control

    @property
    def _scale(self) -> int:
        """A burst that is longer than the model is deep."""
        depth = max(*map(len, self.control.access), self._graph.width // 2)
        return max(tuning.LEAST_SCALE, depth + depth // 3 + 1)

    def _test_control(self, moves: int) -> Iterator[None]:
        """For so many moves, and until enough tests in a row have passed since it last grew."""
        control, end = self.control, self._trace.now + moves
        self._patterns.of((), self._patterns.suffix(max(tuning.LONG_BURST, 2 * self._scale), 0))
        passes = 0 if self._outdated or not moves else len(control.access)
        while self._trace.now < end or (
            passes < tuning.PASSES + tuning.PASSES_PER_STATE * len(control.access)
        ):
            targets = control.targets
            yield from control.test(self._scale)
            passes = passes + 1 if targets is control.targets else 0

    @property
    def _outdated(self) -> bool:
        return self._graph.targets is not self.control.targets

    # Registers

    def _new_graph(self) -> None:
        """The walk is kept, so much of the old graph is found again for no moves."""
        sensors = len(self._trace.sensors)
        self._graph = Graph(self.control.targets, sensors, self._patterns.use_reset)
        self._merger = Merger(self._graph, self._alphabet, self._recurs)
        self._planner = Planner(self._graph, self._alphabet, self._rng)

    def _learn_registers(self) -> Iterator[None]:
        self._walk.follow(self._graph)
        yield from self.control.watch(self._walk)
        if self._outdated:
            return
        while self._merger.review(self._threads()):
            yield
        self._planner.brief()
        if edges := self._graph.open_edges:
            self._explore(edges)
            yield
        else:
            yield from self._check()

    def _threads(self) -> Threads:
        walk, graph = self._walk, self._graph
        memory = max(tuning.LEAST_MEMORY, tuning.MEMORY_PER_EDGE * graph.sources.size)
        walk.first = max(0, len(walk) - memory)
        if (len(walk) - walk.first) * graph.width > tuning.MOST_CELLS:
            raise OutsideError("its registers grew without end")
        return Threads(graph, walk)

    def _explore(self, edges: list[Edge]) -> None:
        walk, planner = self._walk, self._planner
        batch = max(tuning.LEAST_BATCH, int(tuning.BATCH_SHARE * (len(walk) - walk.first)))
        self._go(batch, lambda here: planner.experiment(here, edges, self._merger.evidence))
        for register, filler in planner.detours():
            if self._fills(filler, register):
                self._graph.detours[register] = filler

    def _fills(self, filler: Filler, register: Register) -> bool:
        alphabet, (write, *rest) = self._alphabet, filler.letters
        members = alphabet.members[write]
        for turn in range(math.ceil(tuning.ECHO_BITS / math.log2(min(len(members), 4)))):
            member = members[turn.bit_count() % len(members)]  # with no period
            value = self._read(filler.start, [member, *alphabet.spelt(rest)], register)
            if value != alphabet.written[member]:
                return False
        return True

    def _recurs(self, doubt: Doubt) -> bool:
        edge, source, moments = doubt
        count = min(len(moments), tuning.REPLAYS + self._graph.strikes[edge])
        return any(self._differ(edge, source, each) for each in self._rng.sample(moments, count))

    def _differ(self, edge: Edge, source: int, moment: int) -> bool:
        """Makes the moves before the moment again, and reads both sides by their own tests."""
        graph, walk = self._graph, self._walk
        first = max(0, moment - (tuning.CONTEXT << min(graph.strikes[edge], 5)))
        first = next((n for n in range(moment - 1, first, -1) if walk.letters[n] < 0), first)
        before, start = walk.moves[first + 1 : moment], walk.states[first]
        before = [RESET, *before] if walk.letters[first] == RESET else before
        value = self._read(start, [*before, walk.moves[moment]], graph.end_of(edge))
        if source >= 0:
            return value != self._read(start, before, (graph.start_of(edge), source))
        return value != (walk.written.item(moment) if source == WRITE else constant(source))

    # Moving

    def _read(self, start: int, moves: Word, register: Register) -> int:
        """Goes to the start, makes the moves, and tests the register that they end at."""
        (state, number), alphabet = register, self._alphabet
        route = alphabet.spelt(self._planner.route(self._join(), start))
        self._run([*route, *moves, *alphabet.spelt(self._graph.tests[state][number])])
        return int(self._walk.readings[-1, self._graph.read_by[state][number]])

    def _join(self) -> int:
        """The control state. If other moves were made since the walk's last, it starts afresh."""
        if not self._walk.is_current:
            self._go_home()
        self._walk.follow(self._graph)
        return self._walk.states[-1]

    def _go_home(self) -> None:
        self._patterns.go_home()
        self._walk.begin(self._trace.now - self._patterns.use_reset)
        self._walk.extend(self._trace.now)

    def _go(self, moves: int, experiment: Callable[[int], Letters]) -> None:
        """At least so many moves of experiments, each made for the state that it starts in."""
        here, letters = self._join(), list[int]()
        while len(letters) < moves:
            letters += (word := experiment(here))
            here = self._graph.after(here, word)
        self._run(self._alphabet.spelt(letters))

    def _run(self, word: Word) -> None:
        """Where there is no reset, the anchor stands in for one, and ends the word."""
        made = word if self._patterns.use_reset else [*takewhile(RESET.__ne__, word)]
        self._probe.run(made)
        self._walk.extend(self._trace.now)
        if len(made) < len(word):
            self._go_home()

    # The check

    def _check(self) -> Iterator[None]:
        """Ends at a surprise. Unless that is the control's fault, the next review mends it."""
        self.checking, self.settled, lengths = True, self._probe.moves, [3 * self._scale]
        if (yield from self._passes()):
            lengths.append(tuning.LEAD_UP)
            self.converged = self._fits_trace()
        if self.converged:
            yield
            self._walk.take(self._trace.now)
        self.checking, self.converged, self.misfits = False, False, []
        if (moment := self._threads().surprise) is not None:
            yield from self._examine(self._walk.lead(moment), lengths)

    def _passes(self) -> Generator[None, None, bool]:
        """The short check. It goes on until every register has been written or read."""
        graph, walk, rng = self._graph, self._walk, self._rng
        edges = graph.edges(graph.sources != ABSENT)

        def test(here: int) -> Letters:
            if rng.random() < tuning.AIMED:
                return self._planner.experiment(here, edges, {})
            return self._patterns.suffix(self._scale, rng.randrange(4))

        moves, made = tuning.LEAST_CHECK + tuning.CHECK_PER_EDGE * len(edges), 0
        moves += tuning.CHECK_PER_CUT * graph.miscopies
        while True:
            batch = min(max(made, moves // 16), max(moves - made, moves // 16), tuning.LEAST_MEMORY)
            self._go(batch, test)
            made, threads = made + batch, self._threads()
            if threads.surprise is not None:
                return False
            held = threads.values[-1, : len(graph.tests[walk.states[-1]])]
            if made >= moves and UNREAD not in held:
                return True
            yield

    def _fits_trace(self) -> bool:
        """What the box did before the anchor may be out of reach for good, as in a trap."""
        times = misfits(self.machine(), self._trace)
        if (time := max(times, default=0)) <= self._anchored:
            self.misfits = times
            return True
        self._unexplained[time] += 1
        if self._unexplained[time] > tuning.MOST_MISFITS:
            raise OutsideError(f"no such model was found that explains move {time:,}")
        self._walk.take(time, self._anchored)
        return False

    def _examine(self, word: Letters, lengths: list[int]) -> Iterator[None]:
        """Tests control on the moves before a surprise, from so far back."""
        for length, cut in product(lengths, (2, self._scale)):
            if not self._outdated and cut < len(recent := self.control.shortened(word, length)):
                yield from self.control.examine(recent[:-cut], recent[-cut:])
