"""Worlds from text, and exact models of them that owe nothing to the learners or the provers."""

import random
import textwrap
from dataclasses import replace

from tests.backends import programs
from worldsdsl import load
from worldsdsl.engines.automata.graph import UpdateGraph
from worldsdsl.engines.automata.machine import Arrival, StateMachine


def library(module, **arguments):
    program = load(f"std.worlds.{module}")
    return program.world(program.worlds[0], **arguments)


def declared(body):
    text = "world W:\n" + textwrap.indent(textwrap.dedent(body), "    ")
    return programs.load_text(text).world("W")


def wandered(box, moves, seed=0):
    for action in random.Random(seed).choices(box.actions, k=moves):
        box.act(action)
    return box


def reachable(world, start):
    states = {start: None}
    for state in (queue := [start]):
        for action in world.actions:
            if (after := world.step(state, action)) not in states:
                states[after] = None
                queue.append(after)
    return queue


def answer(world, state, actions, sensor):
    for action in actions:
        state = world.step(state, action)
    return world.read(state, sensor)


def graph_of(world, here, witnesses):
    """The update graph in which tests are one class if they agree on all the witnesses."""
    classes, tests = {}, []

    def class_of(*test):
        key = tuple(answer(world, state, *test) for state in witnesses)
        if key not in classes:
            classes[key] = len(tests)
            tests.append(test)
        return classes[key]

    sensed = [class_of((), sensor) for sensor in world.sensors]
    edges = [[class_of((a, *word), sensor) for a in world.actions] for word, sensor in tests]
    values = {number: answer(world, here, *test) for number, test in enumerate(tests)}
    return UpdateGraph.canonical(world.actions, world.sensors, edges, sensed, values)


def sampled_graph(box, samples=12):
    witnesses = [wandered(box.fork(0), 200, seed).state for seed in range(samples)]
    return graph_of(box.world, box.state, witnesses)


def machine_of(world, here, start):
    """A node for each state that the start reaches."""
    nodes = {state: node for node, state in enumerate(reachable(world, start))}

    def arrival(state):
        return Arrival(nodes[state], tuple(world.read(state, sensor) for sensor in world.sensors))

    rows = [[arrival(world.step(state, action)) for action in world.actions] for state in nodes]
    return StateMachine(world.actions, world.sensors, rows, arrival(here))


def with_edge(graph, source, action, target):
    edges = [list(row) for row in graph.edges]
    edges[source][action] = target
    return replace(graph, edges=tuple(map(tuple, edges)))


def with_transition(machine, node, action, arrival):
    rows = [list(row) for row in machine.transitions]
    rows[node][action] = arrival
    return replace(machine, transitions=rows)


def is_wrong_after(model, box, moves):
    """Whether the last of the moves, and no earlier one, shows the model wrong."""
    state, box, wrong = model.state, box.fork(0), []
    for action in (None, *moves):
        if action:
            state = model.step(state, action)
            box.act(action)
        wrong.append(any(model.read(state, s) != box.sense(s) for s in box.sensors))
    return wrong == [False] * len(moves) + [True]
