"""Learning a machine from what was recorded, and saying how far to trust it."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import floor, inf
from math import log as ln
from typing import NamedTuple

from ....core.budget import Allowance
from ....core.stops import Stop
from ..model import Model
from . import homing, machines, tuning
from .evidence import Judge
from .growing import Graph
from .machines import Names, commonest
from .search import merged, trusted
from .steps import Steps

_SHOWN = 3  # examples in a note

Session = list[int]


class Log(NamedTuple):
    steps: Steps
    names: Names
    where: Callable[[int], str]  # a place in the user's terms, such as "line 7"


def learn_log(log: Log, rng: random.Random, allowance: Allowance) -> Model:
    steps = log.steps
    clashes, repeated = _contradictions(steps)
    sessions = [session for session in steps.sessions() if session]
    rng.shuffle(sessions)
    learner = _Learner(steps, rng, allowance, len(steps) > tuning.LONG * len(sessions))
    kept, held = _split(sessions, learner.long)
    graph = learner.first(kept, bool(clashes), repeated)
    accuracy = _accuracy(learner.exact(graph), steps.like(held), learner.long)
    graph = learner.exact(learner.again(sessions, graph) if held else graph)
    by_chance = learner.concentration == tuning.LOOSE and not steps.looks and _is_chance(graph)
    wrong = [] if by_chance or not _minority(graph) else [*_misses(graph, steps)]
    machine = (machines.stochastic if by_chance else machines.voted)(graph, log.names)
    notes = [_trust_note(accuracy, _thin(graph)), _clash_note(log, clashes)]
    notes += [_chance_note(by_chance, clashes), _miss_note(log, wrong)]
    return Model(
        *(machine, learner.stop, "log", len(steps), len(steps)),
        note="\n".join(filter(None, notes)),
        limit="time" if learner.stop == "budget" else None,
        glitches=len(wrong) if learner.concentration == tuning.LOOSE else 0,
        accuracy=accuracy,
        thin=_thin(graph),
    )


@dataclass
class _Learner:
    steps: Steps
    rng: random.Random
    allowance: Allowance
    long: bool
    concentration: float = tuning.STRICT
    stop: Stop = "finished"
    most: float = inf  # states

    def first(self, sessions: list[Session], clashes: bool, repeated: int) -> Graph:
        """A log that does not contradict itself is taken at its word, if a small machine fits."""
        if not clashes:
            self.most = inf if repeated > tuning.REPEATED else tuning.SPRAWL
            exact, self.most = self._staged(sessions), inf
            fits = exact.whole and (not self.long or _minority(exact) < tuning.SLIPS)
            if fits or self.stop == "budget":
                return exact
        self.concentration = tuning.LOOSE
        loose = self._staged(sessions)
        if loose.whole and not clashes and repeated * _minority(loose) > tuning.CLEARLY:
            self.concentration = tuning.STRICT  # so much noise would have shown
            return self._staged(sessions)
        return loose

    def _staged(self, sessions: list[Session]) -> Graph:
        """On more and more of the log; but one exact pass is quicker for a large, clean one."""
        if self.concentration == tuning.STRICT and len(self.steps) > tuning.SHORT and not self.long:
            steps = self.steps.like(sessions)
            graph = Graph(steps, Judge(steps, tuning.STRICT), {}, self.go_on, exact=True)
            return self._merged(steps, graph.targets) if graph.whole else graph
        size = tuning.FIRST_STEPS
        graph = self.again(_some(sessions, size), None)
        while graph.whole and size < sum(map(len, sessions)):
            size *= tuning.GROWTH
            graph = self.again(_some(sessions, size), graph)
        return graph

    def again(self, sessions: list[Session], earlier: Graph | None) -> Graph:
        steps = self.steps.like(sessions)
        if self.long:
            graph = earlier or self._merged(homing.seeds(steps), {})
            for _ in range(tuning.CUTS - 2 * bool(earlier) if graph.whole else 0):
                graph = self._merged(*homing.cut(steps, graph))
        else:
            graph = self._annealed(self._merged(steps, trusted(earlier) if earlier else {}))
        return earlier if earlier and not graph.whole else graph

    def exact(self, graph: Graph) -> Graph:
        """With states added until it replays a log that is taken at its word."""
        if self.long or not graph.contradicted:
            return graph
        exact = Graph(graph.steps, graph.judge, graph.targets, self.go_on, exact=True)
        return exact if exact.whole else graph

    def _annealed(self, graph: Graph) -> Graph:
        """A wrong edge breeds copies of states, which merge while contradictions are cheap."""
        if (
            not graph.contradicted
            or len(graph.states) > tuning.SMALL
            or len(graph.steps) > tuning.SHORT
        ):
            return graph
        other = graph
        for concentration in *tuning.MILDER, tuning.STRICT:
            other = merged(graph.steps, concentration, self.rng, self.go_on, other.targets)
        return other if graph.whole and other.whole and other.score > graph.score else graph

    def _merged(self, steps: Steps, given: dict[tuple[int, int], int]) -> Graph:
        return merged(steps, self.concentration, self.rng, self.go_on, given)

    def go_on(self, states: int) -> bool:
        self.allowance.report(len(self.steps), "steps", states, "states")
        if not self.allowance.seconds_left:
            self.stop = "budget"
        return self.stop == "finished" and states <= self.most


def _split(sessions: list[Session], long: bool) -> tuple[list[Session], list[Session]]:
    """A tenth is held back: of the sessions, or else of each long one."""
    if long:
        cuts = [(session, len(session) - len(session) // 10) for session in sessions]
        return [each[:cut] for each, cut in cuts], [each[cut:] for each, cut in cuts]
    held = min(len(sessions) - 1, -(-len(sessions) // 10), tuning.MOST_HELD)
    return sessions[held:], sessions[:held]


def _some(sessions: list[Session], size: int) -> list[Session]:
    some = []
    for session in sessions:
        if size > 0:
            some.append(session[:size])
            size -= len(session)
    return some


def _contradictions(steps: Steps) -> tuple[list[tuple[int, int]], int]:
    """Places with one past and input but two outputs; and how many steps repeat another's past."""
    pairs, clashes, repeated = steps.pairs, [], 0
    spelt = ([pairs[symbol] for symbol in session] for session in steps.sessions())
    for (one, first), (other, second) in pairwise(sorted(zip(spelt, steps.starts, strict=True))):
        for step, (mine, theirs) in enumerate(zip(one, other, strict=False)):
            if mine != theirs:
                if mine[0] == theirs[0]:
                    clashes.append((min(first, second) + step, max(first, second) + step))
                break
            repeated += not steps.looks or mine[0] in steps.looks
    return sorted(clashes), repeated


def _guesses(graph: Graph, session: Session, state: int, vote: bool) -> Iterator[int | None]:
    """The likeliest symbol at each step. Unless there was a vote, it follows what was seen."""
    targets, pairs = graph.targets, graph.steps.pairs
    for symbol in session:
        row = graph.states[state].rows.get(pairs[symbol][0]) if state >= 0 else None
        yield (guess := commonest(row) if row else None)
        if pairs[symbol][0] not in graph.steps.looks:
            taken = symbol if not vote and (state, symbol) in targets else guess
            state = -1 if taken is None else targets.get((state, taken), -1)


def _accuracy(graph: Graph, held: Steps, long: bool) -> float | None:
    vote, looks, right = not _is_chance(graph), held.looks, []
    runs = homing.pieces(held, graph) if long else ((graph.start, s) for s in held.sessions())
    for state, session in runs:
        if state is not None or len(session) > tuning.LONG:  # else too short to find its place in
            guesses = _guesses(graph, session, -1 if state is None else state, vote)
            scored = zip(session, guesses, strict=True)
            right += [s == guess for s, guess in scored if not looks or held.pairs[s][0] in looks]
    return sum(right) / len(right) if right else None


def _misses(graph: Graph, steps: Steps) -> Iterator[tuple[int, int]]:
    """Each place where the vote went against the log, with the symbol that won."""
    for start, session in zip(steps.starts, steps.sessions(), strict=True):
        for place, guess in enumerate(_guesses(graph, session, graph.start, vote=True), start):
            if guess is not None and guess != steps.symbols[place]:
                yield place, guess


def _tallies(graph: Graph) -> list[tuple[int, int]]:
    """For each row, the observations outside its commonest output, and all of them."""
    rows = (row for state in graph.states[graph.steps.adrift :] for row in state.rows.values())
    return [(sum(row.values()) - max(row.values()), sum(row.values())) for row in rows]


def _minority(graph: Graph) -> float:
    tallies = _tallies(graph)
    return sum(odd for odd, _ in tallies) / max(1, sum(seen for _, seen in tallies))


def _is_chance(graph: Graph) -> bool:
    """Glitches fall anywhere at a low rate; chance is common, or sits on certain transitions."""
    rate, tallies = _minority(graph), _tallies(graph)
    if rate == 0 or rate > tuning.GLITCHY:
        return rate > 0
    total = sum(seen for _, seen in tallies)

    def surprise(odd: int, seen: int) -> float:
        """Chernoff's bound on so many, at the other rows' rate, allowing for uneven glitches."""
        usual, share = tuning.UNEVEN * (rate * total - odd + 1) / (total - seen + 1), odd / seen
        if share <= usual:
            return 0.0
        return odd * ln(share / usual) + (seen - odd) * ln((1 - share) / (1 - usual))

    return any(surprise(*tally) > ln(len(tallies)) + tuning.CLEARLY for tally in tallies)


def _thin(graph: Graph) -> float:
    tallies = _tallies(graph)
    return sum(seen < tuning.FEW for _, seen in tallies) / max(1, len(tallies))


def _said(log: Log, symbol: int) -> str:
    output = log.names.outputs[log.steps.pairs[symbol][1]]
    return f"{output[0] if len(output) == 1 else output!r:.40}"


def _listed(items: Sequence[str], count: int) -> str:
    return "; ".join(items) + (f"; and {count - len(items):,} more." if count > len(items) else ".")


def _trust_note(accuracy: float | None, thin: float) -> str:
    share = f"{floor(1000 * (accuracy or 0)) / 10:g}% right on what was held back"
    scored = "The log is too short to hold any back" if accuracy is None else share
    return f"{scored}; {thin:.0%} of the transitions were seen fewer than {tuning.FEW} times."


def _clash_note(log: Log, clashes: list[tuple[int, int]]) -> str:
    def told(place: int) -> str:
        return f"{log.where(place)} has {_said(log, log.steps.symbols[place])}"

    examples = [f"{told(one)}, but {told(other)}" for one, other in clashes[:_SHOWN]]
    listed = _listed(examples, len(clashes))
    return f"The log contradicts itself. After the same steps, {listed}" if clashes else ""


def _chance_note(by_chance: bool, clashes: list[tuple[int, int]]) -> str:
    if not by_chance:
        return ""
    if clashes:
        return "That looks like chance, so the model gives the chance of each output."
    return "No small machine fits the log: it is too short, or shows chance. This one has chances."


def _miss_note(log: Log, wrong: list[tuple[int, int]]) -> str:
    examples = [
        f"{log.where(place)} has {_said(log, log.steps.symbols[place])}, not {_said(log, guess)}"
        for place, guess in wrong[:_SHOWN]
    ]
    return f"Outvoted by the rest of the log: {_listed(examples, len(wrong))}" if wrong else ""
