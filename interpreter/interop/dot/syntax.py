"""The nodes and edges of a DOT file, by the grammar in Graphviz's manual.

Graphviz's own reader ignores all that follows the first graph, and can crash on damaged files.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.errors import InputError

MAX_CHARACTERS = 50_000_000
MAX_EDGES = 1_000_000
MAX_DEPTH = 50

_KEYWORDS = frozenset(("strict", "graph", "digraph", "subgraph", "node", "edge"))
_IDS = ("word", "quoted", "html")
_TOKEN = re.compile(
    r"""(?: \s+ | //.* | \#.* | /\*(?s:.*?)\*/ )*+
    (?: (?P<word> -?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?![\w.]) | (?![0-9])(?:\w|[^\s\0-\x7f])++ )
      | "(?P<quoted> (?:[^"\\]++|\\(?s:.))*+ )"
      | (?P<sign> -> | . | \Z ) )""",
    re.VERBOSE,
)
_NAME = rf"(?!(?i:{'|'.join(sorted(_KEYWORDS))})\b)([A-Za-z_][A-Za-z_0-9]*+|[0-9]++)"
# Nearly all of a large file is such statements, and one match is far quicker than their tokens.
_PLAIN_EDGE = re.compile(rf'{_NAME} *-> *{_NAME} *\[label="([^"\\]*+)"\](?: *;\s*|\s+(?=\w))')
_ANGLE = re.compile("[<>]")
_BACKSLASHED = re.compile(r"(?s)\\.")
_IN_QUOTES = {'\\"': '"', "\\\n": ""}  # any other pair is left for the label's reader


class Edge(NamedTuple):
    source: str
    target: str
    label: str
    html: bool  # whether the label stood in angle brackets


class Node(NamedTuple):
    label: str
    shape: str


class Graph(NamedTuple):
    nodes: dict[str, Node]
    edges: list[Edge]


class _Token(NamedTuple):
    kind: str  # one of _IDS, a keyword, a sign, or "" at the end
    text: str
    offset: int


_Attributes = dict[str, _Token]
_Defaults = dict[str, _Attributes]  # under "node", "edge" and "graph"
_UNSET = _Token("word", "", 0)


def graph_of(text: str) -> Graph:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a DOT file may have at most {MAX_CHARACTERS:,} characters")
    return _Parser(text).graph()


def _tokens(text: str, at: int = 0) -> Iterator[_Token]:
    while match := _TOKEN.match(text, at):
        kind, at = str(match.lastgroup), match.end()
        word, start = match[kind], match.start(kind)
        if kind == "quoted":
            word = _BACKSLASHED.sub(lambda pair: _IN_QUOTES.get(pair[0], pair[0]), word)
        elif word == "<" and (end := _closing_angle(text, start)):
            kind, word, at = "html", text[at:end], end + 1
        elif kind == "sign" or word.lower() in _KEYWORDS:
            kind = word.lower()
        yield _Token(kind, word, start)


def _closing_angle(text: str, start: int) -> int | None:
    depth = 0
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if depth == 0:
            return angle.start()
    return None


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _tokens(text)
        self._next = next(self._tokens)
        self._edges: list[Edge] = []
        self._known: dict[str, _Attributes] = {}  # by node

    def graph(self) -> Graph:
        self._accept("strict")
        if self._accept("graph"):
            raise InputError("a machine is a `digraph`, and this is an undirected `graph`")
        self._expect("`digraph`", "digraph")
        self._block({"node": {}, "edge": {}, "graph": {}}, depth=0)
        self._expect("the end of the file, since the graph is closed", "")
        nodes = {
            name: Node(given.get("label", _UNSET).text, given.get("shape", _UNSET).text)
            for name, given in self._known.items()
        }
        return Graph(nodes, self._edges)

    def _block(self, defaults: _Defaults, depth: int) -> list[str]:
        """An optional name, then statements in braces. Gives the nodes that they mention."""
        if depth > MAX_DEPTH:
            raise InputError(f"subgraphs may be nested at most {MAX_DEPTH} deep")
        if self._next.kind in _IDS:
            self._id()
        self._expect("`{`", "{")
        nodes: list[str] = []
        while not self._accept("}"):
            kind = self._next.kind
            if kind == "word" and (mentioned := self._plain_edges(defaults)):
                nodes += mentioned
                continue
            if self._accept(*defaults):
                defaults = defaults | {kind: defaults[kind] | self._attributes()}
            else:
                nodes += self._chain(defaults, depth)
            self._accept(";")
        return list(dict.fromkeys(nodes))

    def _plain_edges(self, defaults: _Defaults) -> list[str]:
        at, nodes = self._next.offset, list[str]()
        while len(self._edges) < MAX_EDGES and (match := _PLAIN_EDGE.match(self._text, at)):
            (source, target, label), at = match.groups(), match.end()
            self._edges.append(Edge(source, target, label, False))
            nodes += source, target
        if nodes:
            self._known.update({n: defaults["node"] for n in nodes if n not in self._known})
            self._tokens = _tokens(self._text, at)
            self._next = next(self._tokens)
        return nodes

    def _chain(self, defaults: _Defaults, depth: int) -> list[str]:
        """Nodes, with or without arrows between them; or else a setting of the graph."""
        is_block = self._next.kind in ("subgraph", "{")
        sources = self._nodes(defaults, depth)
        if self._accept("="):
            self._id()
            return []
        groups = [sources]
        while self._accept("->"):
            groups.append(self._nodes(defaults, depth))
        given = self._attributes()
        if len(groups) == 1 and not is_block:
            for node in sources:
                self._known[node] = self._known[node] | given
        kind, text, _ = (defaults["edge"] | given).get("label", _UNSET)
        for targets in groups[1:]:
            if len(self._edges) + len(sources) * len(targets) > MAX_EDGES:
                raise InputError(f"a DOT file may have at most {MAX_EDGES:,} edges")
            self._edges += [Edge(s, t, text, kind == "html") for s in sources for t in targets]
            sources = targets
        return [node for group in groups for node in group]

    def _nodes(self, defaults: _Defaults, depth: int) -> list[str]:
        if self._accept("subgraph") or self._next.kind == "{":
            return self._block(defaults, depth + 1)
        nodes: list[str] = []
        while not nodes or self._accept(","):
            nodes.append(self._id().text)
            self._known.setdefault(nodes[-1], defaults["node"])
            while self._accept(":"):  # a port says only where the edge is drawn
                self._id()
        return nodes

    def _attributes(self) -> _Attributes:
        given = {}
        while self._accept("["):
            while not self._accept("]"):
                name = self._id().text
                self._expect("`=`", "=")
                given[name] = self._id()
                self._accept(",", ";")
        return given

    def _id(self) -> _Token:
        token = self._expect("a name or a quoted text", *_IDS)
        pieces = [token.text]
        while token.kind == "quoted" and self._accept("+"):
            pieces.append(self._expect("a quoted text", "quoted").text)
        return token if len(pieces) == 1 else token._replace(text="".join(pieces))

    def _accept(self, *kinds: str) -> bool:
        if self._next.kind not in kinds:
            return False
        self._next = next(self._tokens)
        return True

    def _expect(self, wanted: str, *kinds: str) -> _Token:
        token = self._next
        if self._accept(*kinds):
            return token
        line = self._text.count("\n", 0, token.offset) + 1
        rest = self._text[token.offset : token.offset + 30].partition("\n")[0]
        found = repr(rest) if token.kind else "the end of the file"
        unclosed = ", which is never closed" if token.kind in ('"', "<") else ""
        raise InputError(
            f"not valid DOT: in line {line}, expected {wanted}, but found {found}{unclosed}"
        )
