"""AALpy's labels for chance: `input/output:0.2`, or `input:0.2` with outputs on the states."""

import re
from collections.abc import Mapping, Sequence

from ...core.errors import InputError
from .labels import Reading, Transition, at_likeliest_slash
from .syntax import Edge, Node
from .text import unescape

_CHANCE = re.compile(r"\s*(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_ROUNDING = 0.005  # for each edge: AALpy's pictures keep two decimals


def read_chances(edges: Sequence[Edge], nodes: Mapping[str, Node]) -> Reading | None:
    """None unless the numbers that end the labels are chances, and not parts of names."""
    parts = [edge.label.rpartition(":") for edge in edges]
    if not all(colon and _CHANCE.fullmatch(number) for _, colon, number in parts):
        return None
    if all(number.strip().isdigit() for *_, number in parts):
        return None
    bare = [edge._replace(label=text) for edge, (text, _, _) in zip(edges, parts, strict=True)]
    chances = [float(number) for *_, number in parts]
    is_mealy = all("/" in edge.label for edge in bare)
    outputs = {} if is_mealy else {n: unescape(node.label or n) for n, node in nodes.items()}
    transitions = [_transition(*each, outputs) for each in zip(bare, chances, strict=True)]
    branches = len({each[:2] for each in transitions}) < len(transitions)
    if not branches and set(chances) != {1}:
        return None
    kind = "stochastic Mealy machine" if is_mealy else "Markov decision process"
    return Reading(kind, transitions, outputs, stochastic=True)


def _transition(edge: Edge, chance: float, outputs: Mapping[str, str]) -> Transition:
    if outputs:
        return Transition(
            edge.source, unescape(edge.label), outputs[edge.target], edge.target, chance
        )
    name, _, output = at_likeliest_slash(edge.label)
    return Transition(edge.source, unescape(name), unescape(output), edge.target, chance)


def require_whole(state: str, name: str, chances: Sequence[float]) -> None:
    if not abs(sum(chances) - 1) <= min(0.1, _ROUNDING * len(chances)) + 1e-9:
        raise InputError(
            f"in state {state!r}, the chances of input {name!r} add up to {sum(chances):g}, not 1"
        )
