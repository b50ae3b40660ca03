"""Pictures of models: the update graph, the forest of tests and the state machine."""

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Any

from markupsafe import Markup

from ..engines.automata.graph import UNKNOWN, Branch, UpdateGraph
from ..engines.automata.machine import LOST, Output, StateMachine, unfolded
from ..engines.automata.protocol import Machine
from .colours import LINES, LIT, fills
from .layout import Edge, Node, layered, spread
from .svg import (
    INK,
    LINE,
    MUTED,
    PAPER,
    RULE,
    Picture,
    clipped,
    column,
    label,
    picture,
    row,
    tag,
    text_at,
    text_width,
    wrapped,
)
from .values import written

MOST_NODES = 200
MOST_BRANCHES = 500
_MOST_EDGES = 1500
_MOST_LABELLED_NODES = 12
_MOST_LABELLED_EDGES = 40
_MOST_LABEL_LINES = 4
_LABEL_WIDTH = 22
_LONGEST_NAME = 28
_RADIUS = 15

Links = Mapping[tuple[int, int], list[int]]  # the actions that lead from one node to another


def value_fills(graph: UpdateGraph) -> dict[Hashable, str]:
    return fills([*graph.state, UNKNOWN])


@singledispatch
def own_picture(machine: Machine, names: Sequence[str]) -> Picture:
    """The picture that shows a kind of model best."""
    return state_machine(unfolded(machine), names)


@own_picture.register
def update_graph(graph: UpdateGraph, names: Sequence[str] = ()) -> Picture:
    """An action passes each value along the edges that bear its name; a loop is left out."""
    shown = min(graph.diversity, MOST_NODES)
    links = _links(
        (source, target, action)
        for target, sources in enumerate(graph.edges[:shown])
        for action, source in enumerate(sources)
        if source is not None and source < shown and source != target
    )
    colours = value_fills(graph)
    if _is_small(shown, links):
        nodes = [Node(_test_box(graph, test, colours)) for test in range(shown)]
        edges = [
            _edge(pair, actions, len(graph.actions), [graph.actions[a] for a in actions])
            for pair, actions in links.items()
        ]
        return layered(nodes, edges)
    nodes = [
        _disc(f"t{t}", colours[graph.state[t]], t in graph.sensor_classes, str(test), data_test=t)
        for t, test in enumerate(graph.tests[:shown])
    ]
    return _tangle(nodes, links, graph.actions, f"{graph.diversity:,} classes", graph.diversity)


def given_names(model: Any) -> Sequence[str]:
    """Of a DOT file's states."""
    return getattr(model, "names", ())


def state_names(machine: StateMachine, given: Sequence[str]) -> Sequence[str]:
    return given or [f"s{node}" for node in range(machine.states)]


def state_machine(machine: StateMachine, names: Sequence[str]) -> Picture:
    """The state where it stands is lit, and the one that a reset leads to has a heavy border."""
    names, order = state_names(machine, names), _nearest_first(machine)[:MOST_NODES]
    place = {node: number for number, node in enumerate(order)}
    links = _links(
        (place[node], place[arrival.node], action)
        for node in order
        for action, arrival in enumerate(machine.transitions[node])
        if arrival is not None and arrival.node in place
    )
    start = machine.start and machine.start.node
    nodes = [
        _disc(
            clipped(names[n], 10),
            LIT if n == machine.state.node else PAPER,
            n == start,
            names[n],
            data_state=n,
        )
        for n in order
    ]
    if not _is_small(len(order), links):
        moving = {pair: actions for pair, actions in links.items() if pair[0] != pair[1]}
        whole = f"{machine.states:,} states"
        return _tangle(nodes, moving, machine.actions, whole, machine.states, order)
    edges = []
    for pair, actions in links.items():
        arrivals = machine.transitions[order[pair[0]]]
        texts = [
            f"{machine.actions[a]} / {output_text(arrival.output)}"
            for a in actions
            if (arrival := arrivals[a])
        ]
        edges.append(_edge(pair, actions, len(machine.actions), texts, order[pair[0]]))
    return layered(nodes, edges)


def output_text(output: Output) -> str:
    return ", ".join(map(written, output))


def _nearest_first(machine: StateMachine) -> list[int]:
    near = (node for node, _ in machine.ways(machine.start or machine.state) if node != LOST)
    return list(dict.fromkeys([*near, *range(machine.states)]))


def _links(transitions: Iterable[tuple[int, int, int]]) -> Links:
    links = defaultdict(list)
    for source, target, action in transitions:
        links[source, target].append(action)
    return links


def _is_small(nodes: int, links: Links) -> bool:
    return nodes <= _MOST_LABELLED_NODES and len(links) <= _MOST_LABELLED_EDGES


def action_colour(action: int, actions: int) -> str:
    """Too many colours could not be told apart."""
    return LINES[action] if actions <= len(LINES) else MUTED


def _edge(
    pair: tuple[int, int],
    actions: list[int],
    all_actions: int,
    texts: Sequence[str] = (),
    state: int | None = None,
) -> Edge:
    colour = action_colour(actions[0], all_actions) if len(actions) == 1 else MUTED
    marks = {"data_actions": " ".join(map(str, actions)), "data_from": state}
    return Edge(*pair, _caption(texts, colour) if texts else None, colour, marks)


def _caption(texts: Sequence[str], colour: str) -> Picture:
    """What does not fit is in the tooltip."""
    lines = [
        line
        for text in texts
        for line in textwrap.wrap(text, _LABEL_WIDTH, max_lines=2, placeholder=" …")
    ]
    if len(lines) > _MOST_LABEL_LINES:
        outputs = {text.partition(" / ")[2] for text in texts} - {""}
        shared = [clipped(f"/ {min(outputs)}", _LABEL_WIDTH)] if len(outputs) == 1 else []
        lines = [f"{len(texts)} actions", *shared]
    text = label(*lines, fill=colour)
    backing = tag("rect", width=text.width, height=text.height, fill=PAPER, opacity=0.8)
    return picture(text.width, text.height, tag("title", "\n".join(texts)), backing, text.body)


def _tangle(
    nodes: list[Node],
    links: Links,
    actions: Sequence[str],
    whole: str,
    size: int,
    states: Sequence[int] = (),
) -> Picture:
    edges = [
        _edge(pair, each, len(actions), state=states[pair[0]] if states else None)
        for pair, each in list(links.items())[:_MOST_EDGES]
    ]
    drawn = spread(nodes, edges)
    keys = [
        row([picture(16, 3, tag("rect", width=16, height=3, fill=colour)), label(clipped(name))], 4)
        for name, colour in zip(actions, LINES, strict=False)
        if len(actions) <= len(LINES)
    ]
    if size > len(nodes) or len(links) > len(edges):
        part = f"the first {len(nodes)} of {whole}, and {len(edges):,} of their edges"
        keys.append(label(part, fill=MUTED))
    return column([wrapped(keys, max(400, drawn.width)), drawn], 12)


def _disc(name: str, fill: str, heavy: bool, title: str, **attributes: object) -> Node:
    radius = max(_RADIUS, text_width(name, 11) / 2 + 3)
    shape = _shape("circle", fill, heavy, cx=radius, cy=radius, r=radius)
    parts = [shape, text_at(radius, radius, name, font_size=11), tag("title", title)]
    return Node(picture(2 * radius, 2 * radius, tag("g", *parts, **attributes)), round=True)


def _shape(kind: str, fill: str, heavy: bool, **geometry: object) -> Markup:
    width = 2.5 if heavy else 1
    return tag(kind, class_="shape", fill=fill, stroke=INK, stroke_width=width, **geometry)


def _test_box(graph: UpdateGraph, test: int, colours: Mapping[Hashable, str]) -> Picture:
    name = label(*textwrap.wrap(clipped(str(graph.tests[test]), 72), 18))
    widest = max(text_width(_value_text(value)) for value in graph.state)
    width, height = max(name.width, widest) + 20, name.height + LINE + 12
    value = graph.state[test]
    group = tag(
        "g",
        _shape(
            "rect", colours[value], test in graph.sensor_classes, width=width, height=height, rx=9
        ),
        name.at((width - name.width) / 2, 6),
        text_at(width / 2, height - 13, _value_text(value), class_="value", font_weight="bold"),
        data_test=test,
    )
    return picture(width, height, group)


def _value_text(value: Hashable) -> str:
    return f"= {clipped(written(value), _LONGEST_NAME)}"


def forest(graph: UpdateGraph) -> Picture:
    """A tree for each sensor. Canonical tests are round; a square one equals a canonical one."""
    branches = graph.forest[:MOST_BRANCHES]
    spelt = all(len(str(branch.test)) <= _LONGEST_NAME for branch in branches)
    texts = {branch: _branch_text(graph, branch, spelt) for branch in branches}
    children = defaultdict(list)
    for branch in branches:
        children[branch.parent].append(branch)
    widths: dict[int, float] = defaultdict(float)
    for branch in branches:
        depth = len(branch.test.actions)
        widths[depth] = max(widths[depth], text_width(texts[branch]) + 16)
    colours, gap, pitch = value_fills(graph), 22, 24
    lefts = [sum(widths[d] + gap for d in range(depth)) for depth in range(len(widths) + 1)]

    # A first child shares its parent's line; every other starts a new one.
    parts, line, lines = [], -1, {}
    waiting = children[None][::-1]
    for_parent = {branch.target: branch for branch in branches if not branch.square}
    while waiting:
        branch = waiting.pop()
        line += branch.parent is None or branch != children[branch.parent][0]
        lines[branch] = line
        x, y = lefts[len(branch.test.actions)], (line + 0.5) * pitch
        if branch.parent is not None:
            parent = for_parent[branch.parent]
            start = lefts[len(parent.test.actions)] + text_width(texts[parent]) + 16
            path = f"M{start:.1f} {(lines[parent] + 0.5) * pitch}H{x - gap / 2:.1f}V{y}H{x:.1f}"
            parts.append(tag("path", d=path, fill="none", stroke=MUTED))
        parts.append(
            _branch(branch, texts[branch], colours[graph.state[branch.target]]).at(x, y - 10)
        )
        waiting += [] if branch.square else children[branch.target][::-1]
    drawn = picture(lefts[-1] - gap, (line + 1) * pitch, *parts)
    if len(branches) == len(graph.forest):
        return drawn
    part = label(f"the first {len(branches)} of {len(graph.forest):,} tests", fill=MUTED)
    return column([part, drawn], 8, align=0)


def _branch_text(graph: UpdateGraph, branch: Branch, spelt: bool) -> str:
    """Where tests are long, each shows only what it puts before its parent."""
    own = str(branch.test) if spelt else clipped((*branch.test.actions, branch.test.sensor)[0])
    if branch.square:
        return f"{own} ≡ {graph.tests[branch.target] if spelt else f't{branch.target}'}"
    return own if spelt else f"t{branch.target} {own}"


def _branch(branch: Branch, text: str, fill: str) -> Picture:
    width = text_width(text) + 16
    outline = {"stroke": RULE} if branch.square else {"stroke": INK, "rx": 10}
    shape = tag("rect", class_="shape", width=width, height=20, fill=fill, **outline)
    title = tag("title", str(branch.test))
    return picture(
        width, 20, tag("g", shape, text_at(width / 2, 10, text), title, data_test=branch.target)
    )
