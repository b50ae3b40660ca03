"""Analysing, proving and refuting, each at a usual size and at about ten times that.

python -m tests.benchmarks.proofs
"""

import random
import time

from tests.prove import models
from worldsdsl import analyse, verify

PATIENT = 600  # seconds, so that a busy machine changes no answer
WORLDS = [  # the module, and its arguments at each size
    ("little_prince", [{}]),
    ("car_radio", [{}]),
    ("rubiks_cube", [{}]),
    ("grid_world", [{"rows": 5, "cols": 5}, {"rows": 16, "cols": 16}]),
    ("register", [{"bits": 20}, {"bits": 200}]),
    ("top_spin", [{"n": 20}, {"n": 200}]),
    ("calculator", [{"depth": 3, "base": 10}, {"depth": 4, "base": 10}]),
    ("walled_room", [{"rows": 5, "cols": 5}, {"rows": 16, "cols": 16}]),
]
BY_STATES = {"walled_room"}  # its model is a state machine


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments, timeout=PATIENT), f"{time.process_time() - began:.2f}"


def right_and_wrong(box, by_states, rng):
    """An exact model that owes nothing to a learner, and the same with one edge changed."""
    world, action = box.world, rng.randrange(len(box.actions))
    if by_states:
        machine = models.machine_of(world, box.state, box.state)
        node = rng.randrange(machine.states)
        astray = machine.transitions[node][action]._replace(node=machine.states // 2)
        return machine, models.with_transition(machine, node, action, astray)
    witnesses = [models.wandered(world.start(seed), 300, seed).state for seed in range(24)]
    graph = models.graph_of(world, box.state, witnesses)
    source = rng.randrange(graph.diversity)
    target = (graph.edges[source][action] + 1) % graph.diversity
    return graph, models.with_edge(graph, source, action, target)


def main():
    print("| World | States | Diversity | Analyse | Right model | Verify | One edge changed |")
    print("|---" * 7 + "|")
    for module, sizes in WORLDS:
        for arguments in sizes:
            world = models.library(module, **arguments)
            found, analysing = timed(analyse, world)
            box = world.start(1)
            right, wrong = right_and_wrong(box, module in BY_STATES, random.Random(1))
            (good, proving), (bad, refuting) = timed(verify, right, box), timed(verify, wrong, box)
            cells = [
                f"`{world.title}`",
                f"{found.states:,}" if found.states else "too many to list",
                f"{found.diversity:,}" if found.diversity else found.unknown["diversity"],
                analysing,
                f"{good.status} by {'induction' if 'induction' in good.account else 'search'}",
                proving,
                f"{bad.status} in {refuting}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
