"""Which ways lead to each moment of the trace."""

from .discrimination import State, Way
from .record import Record


class Timeline:
    """States are carried forward by transitions, and picked up at a landmark where that fails.

    A landmark that was once needed stays in use, even if a transition later says otherwise. The
    moment then has two states until a conflict settles it. So giving a way a target never takes
    a moment away from another way, and the ways cannot chase each other in circles.
    """

    def __init__(self, record: Record) -> None:
        self._record = record
        self.touched: dict[Way, None] = {}  # ways whose verdict may have changed
        self._steps: list[list[Way]] = [[]]
        self._spare: dict[int, list[Way]] = {}  # landmarks that were passed but not needed
        self._marks: dict[int, list[Way]] = {}
        self._cuts: set[int] = set()

    def ways(self, time: int) -> list[Way]:
        return self._marks.get(time, []) + self._steps[time]

    def ways_into(self, state: State, time: int) -> list[Way]:
        return [way for way in self.ways(time) if way.target is state]

    def grow(self, longest_test: int) -> None:
        known, now = len(self._steps) - 1, self._record.now
        self._steps += [[]] * (now - known)
        for time in range(max(0, known - longest_test), known + 1):
            for way in self.ways(time):
                if way.pending:
                    self.touched[way] = None
        self.follow(known, now)

    def mark(self, landmark: Way, time: int) -> None:
        landmark.times.add(time)
        if landmark.pending or not landmark.target:
            self.touched[landmark] = None
        self._spare.setdefault(time, []).append(landmark)
        self.follow(time)

    def unmark(self, landmark: Way) -> None:
        for time in landmark.times:
            for marks in self._marks, self._spare:
                if landmark in marks.get(time, ()):
                    marks[time].remove(landmark)

    def cut(self, time: int) -> None:
        """Let no transition lead to this moment any more."""
        self._cuts.add(time)
        self.follow(time - 1)

    def follow(self, time: int, until: int = 0) -> None:
        """Carry the states at `time` forward: to `until`, and then for as long as that is news."""
        moves, steps, marks, spare = self._record.moves, self._steps, self._marks, self._spare
        now = len(steps) - 1
        while True:
            states = [way.target for way in steps[time] if way.target]
            if not states and time in spare:
                marks.setdefault(time, []).extend(spare.pop(time))
            if time == now:
                return
            if time in marks:
                states += [way.target for way in marks[time] if way.target]
            if len(states) > 1:
                states = list(dict.fromkeys(states))
            move = moves[time]
            if move >= 0 and time + 1 not in self._cuts:
                ways = [state.exits[move] for state in states]
            else:
                ways = []
            time += 1
            if ways != steps[time]:
                self._replace(time, ways)
            elif time > until:
                return

    def _replace(self, time: int, ways: list[Way]) -> None:
        for way in self._steps[time]:
            if way not in ways:
                way.times.remove(time)
                if way.pending or time in way.proof:
                    self.touched[way] = None
        self._steps[time] = ways
        output = self._record.outputs[time]
        for way in ways:
            way.times.add(time)
            if way.pending or not way.target or (way.output != output and way.source):
                self.touched[way] = None
