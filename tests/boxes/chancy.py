"""Machines with chance, logs of them, and measures that share no code with the product's."""

import random
from collections import defaultdict

from worldsdsl.engines.automata.machine import Arrival
from worldsdsl.engines.automata.protocol import UNKNOWN
from worldsdsl.engines.automata.stochastic import StochasticMachine
from worldsdsl.interop.dot.reading import DotMachine

LINK = """\
digraph link {
__start0 [label="", shape=none];
down -> up [label="dial/ok:0.7"];
down -> down [label="dial/busy:0.3"];
down -> down [label="send/error:1.0"];
up -> up [label="dial/error:1.0"];
up -> up [label="send/ok:0.9"];
up -> down [label="send/dropped:0.1"];
__start0 -> down;
}
"""


def random_stochastic(states, seed=0, inputs=3, outputs=4):
    """Half of its rows have two outputs. One cycle runs through all states."""
    rng = random.Random(seed)

    def row(target):
        first, second = ((f"o{n}",) for n in rng.sample(range(outputs), 2))
        if rng.random() < 0.5:
            return {Arrival(target, first): 1.0}
        chance = rng.uniform(0.5, 0.9)
        return {Arrival(target, first): chance, Arrival(rng.randrange(states), second): 1 - chance}

    rows = [
        [row(rng.randrange(states) if action else (node + 1) % states) for action in range(inputs)]
        for node in range(states)
    ]
    start, actions = Arrival(0, (None,)), tuple(f"i{n}" for n in range(inputs))
    machine = StochasticMachine(actions, ("output",), rows, start, start)
    return DotMachine(machine, tuple(map(str, range(states))))


def distance(model, truth, moves=30):
    """For two machines in which the output fixes the next state."""
    pairs, agreed = {(model.start.node, truth.start.node): 1.0}, 0.0
    for _ in range(moves):
        after = defaultdict(float)
        for (here, there), weight in pairs.items():
            for action, chances in zip(truth.actions, truth.transitions[there], strict=True):
                row = model.transitions[here][model.actions.index(action)]
                mine = {to.output: (to.node, chance) for to, chance in row.items()}
                for (target, output), chance in chances.items():
                    if output in mine:
                        agreed += weight * min(chance, mine[output][1]) / len(truth.actions)
                        after[mine[output][0], target] += weight * chance / len(truth.actions)
        pairs = after
    return 1 - agreed / moves


def sessions_of(box, steps, length=20, seed=0, glitches=0.0):
    rng, sessions = random.Random(seed), []
    for _ in range(steps // length):
        box.reset()
        sessions.append([])
        for action in rng.choices(box.actions, k=length):
            box.act(action)
            wrong = glitches and rng.random() < glitches
            sessions[-1].append((action, "timeout" if wrong else box.sense("output")))
    return sessions


def error_on(model, sessions):
    """The share of outputs that the model does not foresee."""
    wrong = 0
    for session in sessions:
        model.reset()
        for action, output in session:
            known = action in model.actions
            if known:
                model.act(action)
            wrong += (model.sense("output") if known else UNKNOWN) != output
    return wrong / sum(map(len, sessions))
