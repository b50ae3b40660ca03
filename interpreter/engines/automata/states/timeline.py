"""Which edges lead to each moment of the trace."""

from .discrimination import Edge, State
from .record import Record


class Timeline:
    """States are carried forward by transitions, and picked up at a landmark where that fails.

    A landmark that was once needed stays in use, even if a transition later says otherwise. The
    moment then has two states until a conflict settles it. So giving an edge a target never takes
    a moment away from another edge, and the edges cannot chase each other in circles.
    """

    def __init__(self, record: Record, since: int) -> None:
        self._record = record
        self.touched: dict[Edge, None] = {}  # edges whose verdict may have changed
        self._steps: list[list[Edge]] = [[]] * (since + 1)
        self._spare: dict[int, list[Edge]] = {}  # landmarks that were passed but not needed
        self._marks: dict[int, list[Edge]] = {}
        self._cuts: set[int] = set()

    def edges(self, time: int) -> list[Edge]:
        return self._marks.get(time, []) + self._steps[time]

    def edges_into(self, state: State, time: int) -> list[Edge]:
        return [edge for edge in self.edges(time) if edge.target is state]

    def grow(self, longest_test: int) -> None:
        known, now = len(self._steps) - 1, self._record.now
        self._steps += [[]] * (now - known)
        for time in range(max(0, known - longest_test), known + 1):
            for edge in self.edges(time):
                if edge.pending:
                    self.touched[edge] = None
        self.follow(known, now)

    def mark(self, landmark: Edge, time: int) -> None:
        landmark.times.add(time)
        if landmark.pending or not landmark.target:
            self.touched[landmark] = None
        self._spare.setdefault(time, []).append(landmark)
        self.follow(time)

    def unmark(self, landmark: Edge) -> None:
        for time in landmark.times:
            for marks in self._marks, self._spare:
                if landmark in marks.get(time, ()):
                    marks[time].remove(landmark)

    def cut(self, time: int) -> None:
        """Let no transition lead to this moment any more."""
        self._cuts.add(time)
        self.follow(time - 1)

    def erase(self, time: int, longest_test: int) -> None:
        """The record has lost the reading at this moment, and so the tests that went through it."""
        for before in range(max(0, time - longest_test), time + 1):
            self.touched.update(dict.fromkeys(self.edges(before)))
        self.follow(time - 1)

    def follow(self, time: int, until: int = 0) -> None:
        """Carry the states at `time` forward: to `until`, and then for as long as that is news."""
        moves, steps, marks, spare = self._record.moves, self._steps, self._marks, self._spare
        now = len(steps) - 1
        while True:
            states = [edge.target for edge in steps[time] if edge.target]
            if not states and time in spare:
                marks.setdefault(time, []).extend(spare.pop(time))
            if time == now:
                return
            if time in marks:
                states += [edge.target for edge in marks[time] if edge.target]
            if len(states) > 1:
                states = list(dict.fromkeys(states))
            move = moves[time]
            if move >= 0 and time + 1 not in self._cuts:
                edges = [state.exits[move] for state in states]
            else:
                edges = []
            time += 1
            if edges != steps[time]:
                self._replace(time, edges)
            elif time > until:
                return

    def _replace(self, time: int, edges: list[Edge]) -> None:
        for edge in self._steps[time]:
            if edge not in edges:
                edge.times.remove(time)
                if edge.pending or time in edge.proof:
                    self.touched[edge] = None
        self._steps[time] = edges
        output = self._record.outputs[time]
        for edge in edges:
            edge.times.add(time)
            if edge.pending or not edge.target or (edge.output != output and edge.source):
                self.touched[edge] = None
