"""Graphs as pictures. Graphviz only places the nodes and edges: it never sees a user's text."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from .svg import MUTED, Picture, picture, tag

Point = tuple[float, float]

_POINTS_PER_INCH = 72
_ARROW = 7


class Node(NamedTuple):
    picture: Picture
    round: bool = False


class Edge(NamedTuple):
    source: int
    target: int
    label: Picture | None = None
    colour: str = MUTED
    attributes: Mapping[str, object] = {}


def layered(nodes: Sequence[Node], edges: Sequence[Edge], direction: str = "TB") -> Picture:
    """In ranks, with room for labels. For small graphs."""
    return _drawn(nodes, edges, "dot", rankdir=direction, nodesep=0.25, ranksep=0.4)


def spread(nodes: Sequence[Node], edges: Sequence[Edge]) -> Picture:
    """By springs, with straight edges. For graphs that are too tangled for ranks."""
    springs = {"mode": "sgd", "maxiter": 15, "overlap": "vpsc", "sep": "+9"}
    return _drawn(nodes, edges, "neato", **springs, pack=40, packmode="array_u3")


def labelled(nodes: Sequence[Node], edges: Sequence[Edge]) -> Picture:
    """In ranks, from the first node. Each edge runs through its label; none is a loop.

    A label is laid out as a node, so that it can neither overlap another nor be crossed.
    """
    labels = [Node(edge.label or picture(1, 1)) for edge in edges]
    plan = _Plan([*nodes, *labels], nodesep=0.15, ranksep=0.4, nslimit=4)
    halves = [
        (*ends, edge.source > edge.target)  # one that runs back is laid out in reverse
        for number, edge in enumerate(edges, len(nodes))
        for ends in ((edge.source, number), (number, edge.target))
    ]
    for key, (tail, head, back) in enumerate(halves):
        plan.graph.add_edge(*((head, tail) if back else (tail, head)), key=key)
    plan.place("dot")
    splines = [
        plan.spline(head, tail, key)[::-1] if back else plan.spline(tail, head, key)
        for key, (tail, head, back) in enumerate(halves)
    ]
    parts = [
        tag(
            "g",
            _arrow(splines[2 * number : 2 * number + 2], edge.colour),
            plan.node(len(nodes) + number),
            class_="edge",
            **edge.attributes,
        )
        for number, edge in enumerate(edges)
    ]
    return plan.picture(*parts, *map(plan.node, range(len(nodes))))


def _drawn(
    nodes: Sequence[Node], edges: Sequence[Edge], program: str, **options: object
) -> Picture:
    plan = _Plan(nodes, **options)
    for number, edge in enumerate(edges):
        plan.graph.add_edge(edge.source, edge.target, key=number, label=_room_for(edge.label))
    plan.place(program)
    parts = []
    # Graphviz lets other edges cross the label of a loop, so loops are drawn over them.
    for number, edge in sorted(enumerate(edges), key=lambda each: each[1].source == each[1].target):
        placed = plan.graph.get_edge(edge.source, edge.target, key=number).attr
        caption = edge.label.around(*plan.points(placed["lp"])[0]) if edge.label else Markup()
        arrow = _arrow([plan.points(placed["pos"])], edge.colour)
        parts.append(tag("g", arrow, caption, class_="edge", **edge.attributes))
    return plan.picture(*parts, *map(plan.node, range(len(nodes))))


class _Plan:
    """A graph for Graphviz to place, and then where it has put things."""

    def __init__(self, nodes: Sequence[Node], **options: object) -> None:
        import pygraphviz

        self._nodes = nodes
        self.graph = pygraphviz.AGraph(directed=True, strict=False, **options)
        self.graph.node_attr.update(label="", fixedsize=True)
        self.graph.edge_attr.update(dir="none", len=1.5)
        for number, (shown, round) in enumerate(nodes):
            width, height = shown.width / _POINTS_PER_INCH, shown.height / _POINTS_PER_INCH
            shape = "ellipse" if round else "box"
            self.graph.add_node(number, width=width, height=height, shape=shape)

    def place(self, program: str) -> None:
        self.graph.layout(prog=program)
        box = map(float, self.graph.graph_attr["bb"].split(","))
        self._left, self._bottom, self._right, self._top = box

    def points(self, text: str) -> list[Point]:
        pairs = (pair.split(",") for pair in text.split())
        return [(float(x) - self._left, self._top - float(y)) for x, y in pairs]

    def spline(self, tail: int, head: int, key: int) -> list[Point]:
        return self.points(self.graph.get_edge(tail, head, key=key).attr["pos"])

    def node(self, number: int) -> Markup:
        centre = self.points(self.graph.get_node(number).attr["pos"])[0]
        return self._nodes[number].picture.around(*centre)

    def picture(self, *parts: Markup) -> Picture:
        return picture(self._right - self._left, self._top - self._bottom, *parts)


def _room_for(label: Picture | None) -> str:
    if label is None:
        return ""
    size = f'width="{math.ceil(label.width) + 8}" height="{math.ceil(label.height) + 2}"'
    return f'<<table fixedsize="true" border="0" {size}><tr><td></td></tr></table>>'


def _arrow(splines: list[list[Point]], colour: str) -> Markup:
    """Graphviz gives the points of cubic curves, one after another."""
    last = splines[-1]
    x, y = last[-1]
    before = next((p for p in reversed(last) if math.dist(p, (x, y)) > _ARROW / 2), last[0])
    angle = math.degrees(math.atan2(y - before[1], x - before[0]))
    texts = ([f"{x:.1f} {y:.1f}" for x, y in spline] for spline in splines)
    path = "".join(f"M{first}C{' '.join(rest)}" for first, *rest in texts)
    line = tag("path", d=path, fill="none")
    head = tag(
        "path",
        d=f"M-1 0l-{_ARROW} -3v6z",
        fill=colour,
        transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})",
    )
    return tag("g", line, head, stroke=colour)
