"""Small models for the tests of files and comparisons."""

from worldsdsl.engines.automata.graph import UpdateGraph
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.automata.model import Model

TURNSTILE = """\
digraph turnstile {
__start0 [label="" shape="none"];
shut -> open [label="coin/unlock"];
shut -> shut [label="push/alarm"];
open -> open [label="coin/refund"];
open -> shut [label="push/lock"];
__start0 -> shut;
}
"""


def random_machine(rng, states=4, outputs=2):
    def arrival():
        return Arrival(rng.randrange(states), (rng.randrange(outputs),))

    rows = tuple((arrival(), arrival()) for _ in range(states))
    return StateMachine(("a", "b"), ("light",), rows, Arrival(0, (0,)))


def random_graph(rng, classes=4):
    edges = [rng.choices(range(classes), k=2) for _ in range(classes)]
    values = {t: int(t > 0 and rng.random() < 0.3) for t in range(classes)}
    return UpdateGraph.canonical(("a", "b"), ("light",), edges, [0], values)


def graph_of(world):
    """The update graph of a world of cells."""
    edges = list(zip(*world.sources.values(), strict=True))
    roots = list(world.windows.values())
    values = dict(enumerate(world.state))
    return UpdateGraph.canonical(world.actions, world.sensors, edges, roots, values)


def model_of(machine):
    return Model(machine, "converged", "auto", moves=12, senses=7, experiments=3, note="fine")


def outputs(box, actions):
    seen = []
    for action in actions:
        box.act(action)
        seen.append(box.sense(box.sensors[0]))
    return seen
