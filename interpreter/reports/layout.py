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


def _drawn(
    nodes: Sequence[Node], edges: Sequence[Edge], program: str, **options: object
) -> Picture:
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, **options)
    graph.node_attr.update(label="", fixedsize=True)
    graph.edge_attr.update(dir="none", len=1.5)
    for number, (shown, round) in enumerate(nodes):
        width, height = shown.width / _POINTS_PER_INCH, shown.height / _POINTS_PER_INCH
        graph.add_node(number, width=width, height=height, shape="ellipse" if round else "box")
    for number, edge in enumerate(edges):
        graph.add_edge(edge.source, edge.target, key=number, label=_room_for(edge.label))
    graph.layout(prog=program)
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def points(text: str) -> list[Point]:
        pairs = (pair.split(",") for pair in text.split())
        return [(float(x) - left, top - float(y)) for x, y in pairs]

    parts = []
    # Graphviz lets other edges cross the label of a loop, so loops are drawn over them.
    for number, edge in sorted(enumerate(edges), key=lambda each: each[1].source == each[1].target):
        placed = graph.get_edge(edge.source, edge.target, key=number).attr
        caption = edge.label.around(*points(placed["lp"])[0]) if edge.label else Markup()
        arrow = _arrow(points(placed["pos"]), edge.colour)
        parts.append(tag("g", arrow, caption, class_="edge", **edge.attributes))
    for number, node in enumerate(nodes):
        parts.append(node.picture.around(*points(graph.get_node(number).attr["pos"])[0]))
    return picture(right - left, top - bottom, *parts)


def _room_for(label: Picture | None) -> str:
    if label is None:
        return ""
    size = f'width="{math.ceil(label.width) + 8}" height="{math.ceil(label.height) + 2}"'
    return f'<<table fixedsize="true" border="0" {size}><tr><td></td></tr></table>>'


def _arrow(spline: list[Point], colour: str) -> Markup:
    """Graphviz gives the points of cubic curves, one after another."""
    (x, y), first = spline[-1], spline[0]
    before = next((p for p in reversed(spline) if math.dist(p, (x, y)) > _ARROW / 2), first)
    angle = math.degrees(math.atan2(y - before[1], x - before[0]))
    curves = " ".join(f"{x:.1f} {y:.1f}" for x, y in spline[1:])
    line = tag("path", d=f"M{first[0]:.1f} {first[1]:.1f}C{curves}", fill="none")
    head = tag(
        "path",
        d=f"M-1 0l-{_ARROW} -3v6z",
        fill=colour,
        transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})",
    )
    return tag("g", line, head, stroke=colour)
