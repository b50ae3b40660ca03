"""What the labels of a DOT file mean: a Mealy machine, a Moore machine or a DFA.

No tool escapes the `/` in a name. So where labels can be read in several ways, the machine decides:
the right reading gives each state one transition for each input.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.errors import InputError
from .syntax import Edge, Node
from .text import LINE_BREAK, lines_of, unescape

_BREAK = re.compile(LINE_BREAK)
_PATH = re.compile(r"(?:[^/]*\s)?/(?!\s)")  # the first slash opens a path, as in `GET /a`
_COMMA = re.compile(r"[,;](?![^(\[]{0,200}[)\]])")  # but not within `SYN(V,V,0)`


class Transition(NamedTuple):
    source: str
    input: str
    output: str
    target: str
    chance: float = 1.0


class Reading(NamedTuple):
    kind: str
    transitions: list[Transition]
    outputs: Mapping[str, str]  # by state; a Mealy machine has none
    stochastic: bool = False


_Split = Callable[[str], tuple[str, str, str]]


def read_labels(edges: Sequence[Edge], nodes: Mapping[str, Node]) -> Reading:
    states = {name: nodes[name] for edge in edges for name in (edge.source, edge.target)}
    outputs = {name: _state_output(node.label) for name, node in states.items()}
    accepts = {name: str(node.shape.lower() == "doublecircle") for name, node in states.items()}
    shown = {name: output for name, output in outputs.items() if output is not None}
    if (not shown and "True" not in accepts.values()) or _has_outputs_on_edges(edges):
        _refuse_bare_paths(edges)
        return Reading("Mealy machine", mealy_transitions(edges), {})
    for name in (name for name in states if shown and name not in shown):
        raise InputError(
            f"the state {next(iter(shown))!r} has an output, as in a Moore machine, but {name!r} "
            f'has none; label it "{name}|output"'
        )
    for edge in (edge for edge in edges if not lines_of(edge.label)):
        raise InputError(f"the edge {edge.source!r} -> {edge.target!r} has no label")
    transitions = _whole_labels(edges, shown or accepts)
    _refuse_lists_of_inputs(transitions)
    return Reading("Moore machine" if shown else "DFA", transitions, shown or accepts)


def mealy_transitions(edges: Sequence[Edge]) -> list[Transition]:
    lines = [edge._replace(label=line) for edge in edges for line in _mealy_lines(edge)]
    splits: list[_Split] = [at_likeliest_slash]
    if any(line.label.count("/") > 1 for line in lines):
        all_spaced = all(" / " in line.label for line in lines)
        splits += [] if all_spaced else [_at_first_slash, _at_last_slash]
    readings = [_transitions(lines, split) for split in splits]
    transitions = min(readings, key=_faults) if len(readings) > 1 else readings[0]
    _refuse_lists_of_transitions(lines, transitions)
    _refuse_lists_of_inputs(transitions)
    return _unescaped(transitions)


def _state_output(label: str) -> str | None:
    """AALpy writes `name|output`, at times in a record's braces, and LearnLib `name / output`."""
    text = label.strip()
    if "|" in text:
        fields = text[1:-1] if text[0] + text[-1] == "{}" else text
        return unescape(fields.partition("|")[2])
    _, slash, output = at_likeliest_slash(_BREAK.sub(" / ", label, count=1))
    return unescape(output) if slash else None


def _has_outputs_on_edges(edges: Sequence[Edge]) -> bool:
    """Whether marked states are only decoration: labels hold slashes, and vary between states."""
    labels = [edge.label for edge in edges]
    if all("/" in text and (" / " in text or not _PATH.match(text)) for text in labels):
        return _faults(_whole_labels(edges, {})) > 0
    return False


def _refuse_bare_paths(edges: Sequence[Edge]) -> None:
    """Where every state has the same `GET /a`, the outputs must be on the states."""
    are_paths = all(
        _PATH.match(edge.label) and " " in edge.label and " / " not in edge.label for edge in edges
    )
    has_states = len({edge.source for edge in edges}) > 1
    if has_states and are_paths and not _faults(_whole_labels(edges, {})):
        raise InputError(
            f'{_place(edges[0])}, which is ambiguous: it may have no output. Write "input / '
            'output", or label the states "name|output"'
        )


def _whole_labels(edges: Iterable[Edge], outputs: Mapping[str, str]) -> list[Transition]:
    return [
        Transition(source, unescape(line), outputs.get(target, ""), target)
        for source, target, label, _ in edges
        for line in lines_of(label)
    ]


def _mealy_lines(edge: Edge) -> list[str]:
    """A line for each transition, unless the lines are one transition that was wrapped."""
    parts = _BREAK.split(edge.label, maxsplit=1)
    if (edge.html and any("<" in part for part in parts)) or not (parts[1:] or "/" in edge.label):
        raise InputError(
            f'{_place(edge)}, but a Mealy machine needs "input/output" or <input<br/>output>, a '
            'Moore machine needs states labelled "name|output", and a DFA a shape=doublecircle'
        )
    lines = [edge.label] if parts[1:] else lines_of(edge.label)
    if len(lines) == 1 or all("/" in line.lstrip()[1:] for line in lines):
        return lines
    first, *rest = lines
    if len(rest) == 1 and (first.rstrip().endswith("/") or rest[0].lstrip().startswith("/")):
        return [" ".join(lines).replace("/", " / ", 1)]
    if "/" not in first or any("/" in line for line in rest):
        raise InputError(f'{_place(edge)}, which is ambiguous; write "input/output" on each line')
    return [edge.label]


def at_likeliest_slash(label: str) -> tuple[str, str, str]:
    if " / " in label:
        return label.partition(" / ")
    return _at_last_slash(label) if _PATH.match(label) else _at_first_slash(label)


def _at_first_slash(label: str) -> tuple[str, str, str]:
    return label.partition("/")


def _at_last_slash(label: str) -> tuple[str, str, str]:
    return label.rpartition("/")


def _transitions(lines: Iterable[Edge], split: _Split) -> list[Transition]:
    return [transition for line in lines for transition in _of_line(line, split)]


def _of_line(line: Edge, split: _Split) -> Iterator[Transition]:
    """`<a | b<br/>output>` holds several inputs. In `"input/output"` a bar is ordinary text."""
    parts = _BREAK.split(line.label, maxsplit=1)
    name, _, output = split(line.label)
    names, output = (parts[0].split("|"), parts[1]) if parts[1:] else ([name], output)
    return (Transition(line.source, each.strip(), output.strip(), line.target) for each in names)


def _unescaped(transitions: Iterable[Transition]) -> list[Transition]:
    return [Transition(s, unescape(i), unescape(o), t) for s, i, o, t, _ in transitions]


def _faults(transitions: Sequence[Transition]) -> int:
    """How many transitions are missing, or are rivals of another."""
    given = {(each.source, each.input) for each in transitions}
    states, inputs = {state for state, _ in given}, {name for _, name in given}
    return len(states) * len(inputs) - len(given) + len(set(transitions)) - len(given)


def _refuse_lists_of_transitions(lines: Sequence[Edge], transitions: list[Transition]) -> None:
    """`a/x, b/y` is one transition only if the machine is whole with one, and not with two."""
    lists = {line: pieces for line in lines if (pieces := _listed_transitions(line.label))}
    if not lists:
        return
    apart = [line._replace(label=text) for line in lines for text in lists.get(line, [line.label])]
    if _faults(transitions) or not _faults(_transitions(apart, at_likeliest_slash)):
        raise InputError(
            f"{_place(next(iter(lists)))}, which is ambiguous: it may be one transition or "
            r"several. Set transitions apart with \n, or write a slash in an output as &#47;"
        )


def _listed_transitions(label: str) -> list[str]:
    if label.count("/") < 2:
        return []
    masked = re.sub(r"&#?\w+;", "_", label)  # an entity's semicolon parts nothing
    pieces = _COMMA.split(_BREAK.sub(",", masked).replace("|", ","))
    return pieces if len(pieces) > 1 and all("/" in piece for piece in pieces) else []


def _refuse_lists_of_inputs(transitions: Sequence[Transition]) -> None:
    """`a, b` is the name of one input, unless reading it as two fills gaps in the machine."""
    names = {each.input for each in transitions}
    lists = {name: _COMMA.split(name) for name in names if "," in name}
    if not lists:
        return
    apart = [
        each._replace(input=name.strip())
        for each in transitions
        for name in lists.get(each.input, [each.input])
    ]
    if _faults(apart) < _faults(transitions):
        raise InputError(
            f"{max(lists, key=lambda name: (len(lists[name]), name))!r:.200} is ambiguous: it may "
            "be one input or several. Give each input its own edge, or its own line of the label"
        )


def _place(edge: Edge) -> str:
    return f"the edge {edge.source!r} -> {edge.target!r} has the label {edge.label!r:.200}"
