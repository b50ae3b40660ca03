"""Pictures of models: the update graph, the forest of tests and the state machine."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Any

from ..engines.automata.graph import UNKNOWN, Branch, UpdateGraph
from ..engines.automata.machine import unfolded
from ..engines.automata.mixture import Mixture
from ..engines.automata.protocol import Machine
from ..engines.automata.register_machine import RegisterMachine
from ..engines.automata.stochastic import StochasticMachine
from .chances import with_chances
from .colours import LINES, fills
from .diagrams import Card, Move, diagram, wrap
from .layout import Edge, Node, spread
from .machines import state_machine
from .registers import register_machine
from .svg import (
    INK,
    MUTED,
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
_MOST_LABELLED_EDGES = 60
_LONGEST_NAME = 28
_RADIUS = 15

Links = Mapping[tuple[int, int], list[int]]  # the actions that lead from one node to another


def value_fills(graph: UpdateGraph) -> dict[Hashable, str]:
    return fills([*graph.state, *(graph.start or ()), UNKNOWN])


@singledispatch
def own_picture(machine: Machine, names: Sequence[str]) -> Picture:
    """The picture that shows a kind of model best."""
    return state_machine(unfolded(machine), names)


@own_picture.register
def _with_chances(machine: StochasticMachine, names: Sequence[str]) -> Picture:
    return state_machine(with_chances(machine), names)


@own_picture.register
def _with_choices(machine: Mixture, names: Sequence[str]) -> Picture:
    said = (line for choice in machine.described() for line in wrap(choice, 12))
    return column([own_picture(machine.plain, names), label(*said)], 12)


@own_picture.register
def _explained(graph: UpdateGraph, names: Sequence[str]) -> Picture:
    number = telling_test(graph)
    test, value = graph.tests[number], written(graph.state[number])
    when = f"after {' '.join(test.actions)}" if test.actions else "now"
    place = "at its start" if graph.state == graph.start else "where learning, or a move, left it"
    said = f'The model stands {place}. "{test} = {value}": {when}, {test.sensor} reads {value}.'
    return column([update_graph(graph), label(*wrap(said, 6), fill=MUTED)], 12)


@own_picture.register
def _registers(machine: RegisterMachine, names: Sequence[str]) -> Picture:
    return register_machine(machine)


def telling_test(graph: UpdateGraph) -> int:
    """A class by which to explain what a test is."""
    return next((number for number, test in enumerate(graph.tests) if test.actions), 0)


def update_graph(graph: UpdateGraph) -> Picture:
    """An action passes each value along the edges that bear its name; a loop is left out."""
    shown = min(graph.diversity, MOST_NODES)
    links = _links(
        (source, target, action)
        for target, sources in enumerate(graph.edges[:shown])
        for action, source in enumerate(sources)
        if source is not None and source < shown and source != target
    )
    is_tangled = len(links) > _MOST_LABELLED_EDGES and len(graph.actions) <= len(LINES)
    drawn = (_tangle if is_tangled else _labelled)(graph, shown, links)
    if shown == graph.diversity:
        return drawn
    part = label(f"the first {shown} of {graph.diversity:,} classes", fill=MUTED)
    return column([part, drawn], 12, align=0)


def given_names(model: Any) -> Sequence[str]:
    """Of a DOT file's states."""
    return getattr(model, "names", ())


def _links(transitions: Iterable[tuple[int, int, int]]) -> Links:
    links = defaultdict(list)
    for source, target, action in transitions:
        links[source, target].append(action)
    return links


def action_colour(action: int, actions: int) -> str:
    """Too many colours could not be told apart."""
    return LINES[action] if actions <= len(LINES) else MUTED


def _labelled(graph: UpdateGraph, shown: int, links: Links) -> Picture:
    colours = value_fills(graph)
    widest = max(text_width(_value_text(value), 11) for value in colours)
    spelt = all(len(str(test)) <= _LONGEST_NAME for test in graph.tests[:shown])
    names = [str(graph.tests[t]) if spelt else f"t{t}" for t in range(shown)]
    cards = [
        Card(
            name,
            [] if spelt else wrap(str(graph.tests[test]), 4, _LONGEST_NAME),
            colours[graph.state[test]],
            test in graph.sensor_classes,
            {"data_test": test},
            _value_text(graph.state[test]),
            widest,
        )
        for test, name in enumerate(names)
    ]
    moves = [
        Move(
            *pair,
            wrap(", ".join(graph.actions[action] for action in actions), 20, _LONGEST_NAME),
            names[pair[1]],
            {"data_actions": " ".join(map(str, actions))},
            action_colour(actions[0], len(graph.actions)) if len(actions) == 1 else None,
        )
        for pair, actions in links.items()
    ]
    return diagram(cards, moves)


def _tangle(graph: UpdateGraph, shown: int, links: Links) -> Picture:
    """Each edge has the colour of its action, and a key names the colours."""
    colours = value_fills(graph)
    nodes = [
        _disc(f"t{t}", colours[graph.state[t]], t in graph.sensor_classes, str(test), data_test=t)
        for t, test in enumerate(graph.tests[:shown])
    ]
    edges = [
        Edge(*pair, None, LINES[action], {"data_actions": action})
        for pair, actions in links.items()
        for action in actions
    ]
    drawn = spread(nodes, edges)
    keys = [
        row([picture(16, 3, tag("rect", width=16, height=3, fill=colour)), label(clipped(name))], 4)
        for name, colour in zip(graph.actions, LINES, strict=False)
    ]
    return column([wrapped(keys, max(400, drawn.width)), drawn], 12, align=0)


def _disc(name: str, fill: str, heavy: bool, title: str, **attributes: object) -> Node:
    radius = max(_RADIUS, text_width(name, 11) / 2 + 3)
    outline = {"stroke": INK, "stroke_width": 2.5 if heavy else 1}
    shape = tag("circle", class_="shape", cx=radius, cy=radius, r=radius, fill=fill, **outline)
    parts = [shape, text_at(radius, radius, name, font_size=11), tag("title", title)]
    return Node(picture(2 * radius, 2 * radius, tag("g", *parts, **attributes)), round=True)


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
