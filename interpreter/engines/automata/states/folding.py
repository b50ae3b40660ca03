"""The trace, folded onto the states found so far.

An edge is a transition of the hypothesis, or a run of the homing sequence (a landmark). It stands
for all the moments of the trace that it leads to, and its target is the state whose responses to
the discrimination tree those moments showed. Two of its moments with different futures are a
conflict, which is this learner's counterexample. It is settled by taking back a guessed target, by
lengthening the homing sequence, or by splitting a state.
"""

from collections import Counter

from ..trace import Word
from . import tuning
from .counterexamples import Conflict, Judge, Lengthen, Question, Retract, Split
from .discrimination import Edge, Node, State
from .homing import Homing, Landmark
from .record import BLIND, Record, Response
from .timeline import Timeline


class StartOverError(Exception):
    """The root discriminator should be replaced by this word, made up to that length."""

    def __init__(self, word: Word, length: int) -> None:
        self.word, self.length = word, length


class DeepError(Exception):
    """Some states differ only after a long word, so queries from a known state would do better."""

    def __init__(self, word: Word) -> None:
        self.word = word


class Folding:
    """`root` is both the first discriminator and the start of the homing sequence.

    The trace before `since` is left out.
    """

    def __init__(self, record: Record, root: Word, deep: float, since: int) -> None:
        self._record, self._deep = record, deep
        self.homing = Homing(record, root, since)
        self.timeline = Timeline(record, since)
        self.states: dict[State, None] = {}
        self.question: Question | None = None  # its answer is needed to settle a conflict
        self.judge = Judge(record, self.timeline, self.states)
        self._root = Node(word=root)
        self._targetless: dict[Edge, None] = {}
        self._conflicts: dict[Edge, Conflict] = {}
        self._retracted: set[Edge] = set()
        self._longest_test = len(root)
        self._efforts: Counter[tuple[int, int]] = Counter()
        self._mistakes = 0
        self._doubted: set[tuple[object, ...]] = set()  # an edge, some moves and an output

    @property
    def state(self) -> State | None:
        """Where the box is thought to stand."""
        edges = self.timeline.edges(self._record.now)
        return next((edge.target for edge in edges if edge.target), None)

    def test_due(self) -> Word | None:
        """A test that an edge to the present moment still needs."""
        edges = reversed(self.timeline.edges(self._record.now))
        return next((edge.pending.word for edge in edges if edge.pending), None)

    def update(self) -> None:
        """Fold in the new moves, and settle conflicts until none is left or one has a question."""
        self.question = None
        self._retracted.clear()
        self.timeline.grow(self._longest_test)
        self._mark()
        if self._mistakes > tuning.MISTAKES + len(self.states):
            self._start_over()
        for _ in range(10 * tuning.MISTAKES + len(self.states)):
            self._sift_all()
            if self.question or not self._conflicts:
                return
            self._settle_earliest()
        self._start_over()

    def _start_over(self) -> None:
        raise StartOverError(self._root.word, len(self._root.word) * 5 // 4 + 2)

    def _mark(self) -> None:
        for landmark, time in self.homing.sightings():
            self.timeline.mark(landmark, time)

    def _sift_all(self) -> None:
        """Targets are taken back before any is given, so that none rests on a doomed one."""
        touched, targetless = self.timeline.touched, self._targetless
        while touched or targetless:
            if not touched:
                edge, _ = targetless.popitem()
                state = self._sift(edge).state
                if state and edge not in self._conflicts:
                    self._aim(edge, state)
                continue
            edge, _ = touched.popitem()
            if edge.target is None:
                targetless[edge] = None
                continue
            upheld = edge.target.leaf.is_below(self._sift(edge)) and edge.times
            if not upheld or (edge.pending and edge in self._retracted):
                self._retract(edge)

    def _sift(self, edge: Edge) -> Node:
        """Take an edge down the tree as far as the futures of its moments go."""
        moves, outputs = self._record.moves, self._record.outputs
        # Earlier proof comes first, so that gaining a moment never changes the verdict.
        times = [time for time in edge.proof if time in edge.times]
        times += sorted(edge.times.difference(times))
        edge.output = outputs[times[0]] if times else BLIND
        edge.proof = times[:1]
        odd = [time for time in times if outputs[time] != edge.output] if edge.source else []
        conflicts = [Conflict(edge, times[0], time, 0) for time in odd[:1]]
        node = self._root
        while node.state is None:
            word, length = node.word, len(node.word)
            tested = [time for time in times if moves[time : time + length] == word]
            if not tested:
                break
            first = tested[0]
            seen = outputs[first + 1 : first + 1 + length]
            for time in tested[1:]:
                if outputs[time + 1 : time + 1 + length] != seen:
                    parting = self._record.parting(first, time, length)
                    conflicts.append(Conflict(edge, first, time, parting))
                    break
            if first not in edge.proof:
                edge.proof.append(first)
            node = node.children.get(tuple(seen)) or self._add_state(node, tuple(seen))
        self._conflicts.pop(edge, None)
        if conflicts:
            self._conflicts[edge] = min(conflicts, key=lambda conflict: conflict.time)
        edge.pending = None if node.state else node
        return node

    def _add_state(self, parent: Node, response: Response) -> Node:
        leaf = parent.children[response] = Node(parent)
        state = leaf.state = State(leaf)
        state.exits = [Edge(state, move, pending=self._root) for move in range(self._record.width)]
        self.states[state] = None
        return leaf

    def _aim(self, edge: Edge, target: State | None) -> None:
        old, edge.target = edge.target, target
        if old:
            del old.entries[edge]
        if target:
            target.entries[edge] = None
        for time in sorted(edge.times):
            self.timeline.follow(time)

    def _retract(self, edge: Edge) -> None:
        self._retracted.add(edge)
        self._aim(edge, None)
        self.timeline.touched[edge] = None

    def _settle_earliest(self) -> None:
        """Later conflicts may only be its consequences."""
        self._record.probe.check_budget()
        conflict = min(self._conflicts.values(), key=lambda conflict: conflict.time)
        self.timeline.touched[conflict.edge] = None
        if not {conflict.first, conflict.second} <= conflict.edge.times:
            return
        if self._record.probe.trace.glitchy and self._erase_lone(conflict):
            return
        self._efforts[conflict.first, conflict.second] += 1
        if (
            self._efforts[conflict.first, conflict.second] > tuning.PATIENCE
            and conflict.edge.source
        ):
            self._shelve(conflict)
            return
        match self.judge.remedy(conflict):
            case Split(time=time, length=length) if length > self._deep:
                raise DeepError(self._record.word(time, length))
            case Lengthen(word=word) | Question(word=word) if len(word) > self._deep:
                raise DeepError(word)
            case Retract(guess):
                self._retract(guess)
            case Lengthen(landmark, word):
                self._lengthen(landmark, word)
            case Split(state, time, length) if state.leaf.follows(self._record.word(time, length)):
                self._shelve(conflict)
            case Split(state, time, length):
                self._split(state, time, length)
            case Question() as question:
                self.question = question

    def _erase_lone(self, conflict: Conflict) -> bool:
        """Where readings may be wrong, one counts against another only once it has come again."""
        record, (edge, *sides, length) = self._record, conflict
        word = record.word(sides[0], length)
        seen = Counter(
            record.outputs[t + length] for t in edge.times if record.word(t, length) == word
        )
        erased = False
        for time in sides:
            sign = edge, *word, (output := record.outputs[time + length])
            if seen[output] == 1 and sign not in self._doubted:
                self._doubted.add(sign)
                record.erase(time + length)
                self.timeline.erase(time + length, self._longest_test)
                erased = True
        return erased

    def _shelve(self, conflict: Conflict) -> None:
        """Give up on a conflict. Its cause will show again, and the final check reads it all."""
        self.timeline.cut(conflict.first)
        self.timeline.cut(conflict.second)
        self._mistakes += 1

    def _lengthen(self, landmark: Landmark, word: Word) -> None:
        if len(landmark.history + word) <= tuning.SHORT_ROOT:
            raise StartOverError(landmark.history + word, 0)
        self.timeline.unmark(landmark)
        self._aim(landmark, None)
        self.homing.extend(landmark, word)
        self._mark()

    def _split(self, state: State, time: int, length: int) -> None:
        """The state keeps the response that it gave at that time. Its entries become guesses."""
        node = state.leaf
        node.state, node.word = None, self._record.word(time, length)
        state.leaf = node.children[self._record.response(time, length)] = Node(node, state)
        self._longest_test = max(self._longest_test, length)
        self.timeline.touched.update(state.entries)
