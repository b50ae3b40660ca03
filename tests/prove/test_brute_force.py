"""`analyse` and `verify` on generated worlds. A failing test shows the world's text."""

import random
from collections import Counter

from tests.prove import generated, models
from worldsdsl import analyse, verify
from worldsdsl.engines.automata.graph import UpdateGraph
from worldsdsl.engines.automata.machine import Arrival
from worldsdsl.prove import analyst, induction, verification
from worldsdsl.prove.analysis import FIGURES

PATIENT = 600


def shorten(monkeypatch):
    """Few samples, so that the solver must do the work; and short runs, so that it gives up."""
    monkeypatch.setattr(analyst, "_DRAWN_STARTS", 1)
    monkeypatch.setattr(analyst, "_SAMPLES", 4)
    monkeypatch.setattr(analyst, "_WALKS", 0)
    monkeypatch.setattr(induction, "_LONGEST_RUN", 6)


def check_analysis(seed, timeout=PATIENT):
    """Gives the names of the figures that came from formulas."""
    world, text = generated.random_world(random.Random(seed))
    listed, solved = analyse(world, timeout=timeout), analyse(world, 1, timeout)
    if (length := generated.shortest_failure(world)) is not None:
        assert (listed.safe, len(listed.broken_by)) == (False, length), text
        assert not solved.safe, text
        assert "(shortest" not in solved.failure or len(solved.broken_by) == length, text
        return ["broken"] * (solved.safe is False)
    truth = generated.figures(world)
    assert {n: f for n in FIGURES if (f := getattr(listed, n)) is not None} == truth, text
    known = {n: f for n in FIGURES if (f := getattr(solved, n)) is not None}
    assert known.items() <= truth.items(), text
    return list(known)


class OneWay:
    """The world as one that never fails and has no chance: what a learner might take it for."""

    def __init__(self, world):
        self._world, self.actions, self.sensors = world, world.actions, world.sensors
        self.read = world.read

    def step(self, state, action):
        try:
            return self._world.outcomes(state, action)[0].state
        except generated.RunError:
            return state


def candidates(world, here, start, rng):
    """Models that are right, or nearly."""
    tame = OneWay(world)
    states = models.reachable(tame, start)
    if here not in states:
        return
    machine = models.machine_of(tame, here, start)
    node, action = rng.randrange(machine.states), rng.randrange(len(world.actions))
    astray = machine.transitions[node][action]._replace(node=rng.randrange(machine.states))
    yield machine
    yield models.with_transition(machine, node, action, astray)
    yield models.graph_of(tame, here, [here, *rng.choices(states, k=6)])
    if len(states) <= 20 and (graph := models.graph_of(tame, here, states)).diversity <= 40:
        yield graph
        source, target = rng.choices(range(graph.diversity), k=2)
        yield models.with_edge(graph, source, action, target)


def fits(model, world, start):
    """Whether some state of the model is right for the start."""
    if isinstance(model, UpdateGraph):
        graph = UpdateGraph.canonical(
            model.actions, model.sensors, model.edges, model.sensor_classes, {}
        )
        values = tuple(models.answer(OneWay(world), start, *test) for test in graph.tests)
        return generated.is_exact(graph, values, world, start)
    shown = tuple(world.read(start, sensor) for sensor in world.sensors)
    nodes = range(model.states)
    return any(generated.is_exact(model, Arrival(n, shown), world, start) for n in nodes)


def check_verdicts(seed, monkeypatch, timeout=PATIENT):
    """Gives the verdicts that came from formulas."""
    rng = random.Random(seed)
    world, text = generated.random_world(rng)
    if generated.shortest_failure(world) in (0, 1):
        return
    box = world.start(seed)
    start = box.state
    box.act(rng.choice(world.actions))
    for model in candidates(world, box.state, start, rng):
        in_box = generated.is_exact(model, model.state, world, box.state)
        in_box = in_box and fits(model, world, start)
        everywhere = all(fits(model, world, each) for each in set(world.starts()))
        verdict = verify(model, box, timeout)
        assert verdict.status == ("proved" if in_box else "refuted"), text
        if verdict.refuted and verdict.start is None and "fails" not in verdict.account:
            assert world.stochastic or models.is_wrong_after(model, box, verdict.moves), text
        assert everywhere or verify(model, world, timeout).refuted, text
        with monkeypatch.context() as patch:
            patch.setattr(verification, "_FEW_STATES", 0)
            patch.setattr(verification, "_MANY_STATES", 0)
            patch.setattr(verification._Case, "walk", lambda *_: None)
            for subject, exact in (box, in_box), (world, everywhere):
                status = verify(model, subject, timeout).status
                assert status != ("refuted" if exact else "proved"), text
                yield status


def test_every_figure_is_right_or_missing(monkeypatch):
    shorten(monkeypatch)
    given = Counter(name for seed in range(25) for name in check_analysis(seed))
    assert min(given[name] for name in ("diversity", "permutation", "safe", "broken")) >= 3


def test_every_verdict_is_right_or_only_tested(monkeypatch):
    shorten(monkeypatch)
    given = Counter(status for seed in range(8) for status in check_verdicts(seed, monkeypatch))
    assert min(given["proved"], given["refuted"]) >= 5
