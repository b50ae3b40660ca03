"""Fitting a graph to a log: exactly if the log allows it, and else by counts."""

import random
from dataclasses import dataclass
from math import inf

from ....core.budget import Allowance
from ....core.stops import Stop
from . import homing, tuning
from .evidence import Judge
from .growing import Graph, Targets
from .noise import is_chance, minority, unglitched
from .search import merged, trusted
from .steps import Session, Steps
from .walks import Walks


@dataclass
class Fitter:
    steps: Steps
    rng: random.Random
    allowance: Allowance
    long: bool  # whether the sessions must be cut into pieces
    noisy: bool = False
    stop: Stop = "finished"
    _most: float = inf  # states

    def first(self, sessions: list[Session], clashes: bool, repeated: int) -> Graph:
        """A log that does not contradict itself is taken at its word, if a small machine fits."""
        if not clashes:
            self._most = inf if repeated > tuning.REPEATED else tuning.SPRAWL
            exact, self._most = self._staged(sessions), inf
            fits = exact.whole and (not self.long or minority(exact) < tuning.SLIPS)
            if fits or self.stop == "budget":
                return exact
        self.noisy = True
        loose = self._staged(sessions)
        if loose.whole and not clashes and repeated * minority(loose) > tuning.CLEARLY:
            self.noisy = False  # so much noise would have shown
            return self._staged(sessions)
        return loose

    def last(self, sessions: list[Session], earlier: Graph) -> Graph:
        """For more sessions than the `earlier` graph had, with the counts of them all."""
        graph = self._again(sessions, earlier)
        if self.long or self.noisy or not graph.whole:
            return graph
        steps = self.steps.like(sessions)
        doubtful = graph.judge.exact and len(graph.states) <= tuning.SMALL
        graph = self._counted(steps, graph)
        for _ in range(min(tuning.RESTARTS, tuning.RESTART_STEPS // len(steps)) * doubtful):
            graph = _likeliest(graph, self._by_way_of_mild(steps, {}))
        return graph

    def _staged(self, sessions: list[Session]) -> Graph:
        """On more and more of the log. A part that is too small for the machine is given up."""
        size, graph, most = tuning.FIRST_STEPS, None, self._most
        while size < sum(map(len, sessions)) and (not graph or self.noisy or self.long):
            self._most = min(most, size / tuning.STEPS_A_STATE)
            found, self._most = self._again(_some(sessions, size), graph), most
            size, graph = size * tuning.GROWTH, found if found.whole else graph
        return self._again(sessions, graph)

    def _again(self, sessions: list[Session], earlier: Graph | None) -> Graph:
        steps = self.steps.like(sessions)
        if self.long:
            concentration = tuning.LOOSE if self.noisy else tuning.MILD
            graph = earlier or self._merged(homing.seeds(steps), {}, concentration)
            for _ in range(tuning.CUTS - 2 * bool(earlier) if graph.whole else 0):
                graph = self._merged(*homing.cut(steps, graph), concentration)
        elif self.noisy:
            graph = self._merged(steps, trusted(earlier) if earlier else {}, tuning.LOOSE)
            graph = self._explained(graph)
        else:
            graph = self._mended(steps, earlier) if earlier else self._consistent(steps)
        return earlier if earlier and not graph.whole else graph

    def _explained(self, graph: Graph) -> Graph:
        """Among glitches, a missing state looks like chance. Without them it can be found."""
        if not graph.whole or minority(graph) > tuning.GLITCHY or not is_chance(graph):
            return graph
        clean = unglitched(graph)
        other = self._merged(clean, graph.targets, tuning.MILD, tuning.SMALL)
        if other.whole and self._counted(clean, other).score > self._counted(clean, graph).score:
            return self._counted(graph.steps, other)
        return graph

    def _counted(self, steps: Steps, graph: Graph) -> Graph:
        """Its edges, and others where the steps need them."""
        concentration = tuning.LOOSE if self.noisy else tuning.MILD
        return Graph(steps, Judge(steps, concentration), graph.targets, self._go_on)

    def _mended(self, steps: Steps, graph: Graph) -> Graph:
        """Only sessions that the graph gets wrong are added to those that it was made from.

        That is quick but adds needless states, so the search is run again when they are many.
        """
        sessions, columns = [*steps.sessions()], steps.columns()
        searches, searched = tuning.SEARCHES, len(graph.states)
        while True:
            wrong = [sessions[number] for number in Walks(graph, columns).wrong()]
            most = searched * (tuning.SWOLLEN if wrong else tuning.GROWN)
            if searches and len(graph.states) > most:
                graph = _likeliest(graph, self._by_way_of_mild(graph.steps, trusted(graph)))
                searches, searched = searches - 1, len(graph.states)
            elif wrong:
                part = steps.like([*graph.steps.sessions(), *_some(wrong, len(graph.steps))])
                better = Graph(part, Judge(part, tuning.STRICT), graph.targets, self._go_on)
                if not better.whole:
                    return graph
                graph = better
            else:
                return graph

    def _consistent(self, steps: Steps) -> Graph:
        """The better of two ways to a graph that replays the steps.

        If no contradiction is ever borne, one wrong merge breeds copies of states. But where few
        steps follow each edge, only such strictness gives enough evidence.
        """
        graph = self._by_way_of_mild(steps, {})
        if graph.whole and not graph.judge.exact:
            return graph
        most = len(graph.states) if graph.whole else inf
        return _likeliest(self._merged(steps, {}, tuning.STRICT, most), graph)

    def _by_way_of_mild(self, steps: Steps, given: Targets) -> Graph:
        graph = self._merged(steps, given, tuning.MILD, tuning.SMALL)
        if not (graph.whole and graph.mixed):
            return graph
        exact = self._merged(steps, graph.targets, tuning.STRICT)
        return graph if self.stop == "budget" and not exact.whole else exact

    def _merged(
        self, steps: Steps, given: Targets, concentration: float, most: float = inf
    ) -> Graph:
        """It is not whole if it needs more than `most` states."""

        def go_on(states: int) -> bool:
            return self._go_on(states) and states <= most

        return merged(steps, concentration, self.rng, go_on, given)

    def _go_on(self, states: int) -> bool:
        self.allowance.report(len(self.steps), "steps", states, "states")
        if not self.allowance.seconds_left:
            self.stop = "budget"
        return self.stop == "finished" and states <= self._most


def _likeliest(*graphs: Graph) -> Graph:
    return max(graphs, key=lambda graph: graph.score if graph.whole else -inf)


def _some(sessions: list[Session], size: int) -> list[Session]:
    """The first so many steps."""
    some = []
    for session in sessions:
        if size <= 0:
            break
        some.append(session[:size])
        size -= len(session)
    return some
