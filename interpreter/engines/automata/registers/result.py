"""From a graph to the smallest register machine that says the same."""

from collections.abc import Sequence

from ....core.graphs import Search, numbered
from ..protocol import UNKNOWN
from ..register_machine import Configuration, Constant, RegisterMachine, Source, Transition
from ..trace import Trace
from .alphabet import Alphabet
from .graph import CONSTANT, OPEN, WRITE, Graph, Register, constant
from .walk import UNREAD


def register_machine(
    graph: Graph, alphabet: Alphabet, trace: Trace, here: int, held: Sequence[int]
) -> RegisterMachine:
    """`held` is the values of the registers of `here`, by number."""
    now = [OPEN if value == UNREAD else constant(value) for value in held]
    rows: list[list[int]] = graph.sources.tolist()
    entries: list[list[tuple[int, list[int]]]] = [[] for _ in graph.targets]
    for n in range(graph.reset + graph.use_reset):
        entries[graph.ends[n]].append((n // graph.letters, rows[n]))
    entries[here].append((here, now))
    names = _names(graph, entries)
    kept = [[r for r in range(len(t)) if names[s, r] == r] for s, t in enumerate(graph.tests)]

    def source(state: int, code: int, action: int = -1) -> Source:
        code = names[state, code] if code >= 0 else code
        code = constant(alphabet.written[action]) if code == WRITE else code
        if code >= 0:
            return kept[state].index(code)
        return Constant(UNKNOWN if code == OPEN else trace.values[constant(code)])

    def transition(state: int, action: int) -> Transition:
        letter = alphabet.letter[action]
        target, row = graph.targets[state][letter], rows[state * graph.letters + letter]
        return Transition(target, tuple(source(state, row[r], action) for r in kept[target]))

    def configuration(state: int, row: list[int]) -> Configuration:
        values = (
            UNKNOWN if row[r] == OPEN else trace.values[constant(row[r])] for r in kept[state]
        )
        return Configuration(state, tuple(values))

    states, actions = range(len(kept)), range(len(trace.actions))
    return RegisterMachine(
        trace.actions,
        trace.sensors,
        tuple(tuple(transition(state, action) for action in actions) for state in states),
        tuple(tuple(source(state, r) for r in range(graph.sensors)) for state in states),
        configuration(here, now),
        configuration(0, rows[graph.reset]) if graph.use_reset else None,
    ).canonical_form()


def _names(graph: Graph, entries: list[list[tuple[int, list[int]]]]) -> dict[Register, int]:
    """For each register, the constant that it always holds, or else the first that it equals."""
    registers = [(s, r) for s, tests in enumerate(graph.tests) for r in range(len(tests))]
    fixed = _constants(registers, entries)

    def feed(state: int, code: int, register: Register) -> object:
        if code >= 0:
            return fixed.get((state, code)) or blocks[state, code]
        return register if code == OPEN else code

    blocks = {register: register[0] for register in registers}
    while True:
        keys = (
            (blocks[s, r], *(feed(state, row[r], (s, r)) for state, row in entries[s]))
            for s, r in registers
        )
        finer = dict(zip(registers, numbered(keys), strict=True))
        if finer == blocks:
            break
        blocks = finer
    first: dict[int, int] = {}
    return {each: fixed.get(each) or first.setdefault(blocks[each], each[1]) for each in registers}


def _constants(
    registers: list[Register], entries: list[list[tuple[int, list[int]]]]
) -> dict[Register, int]:
    """The registers that only one constant can reach."""
    onward: dict[Register, list[tuple[None, Register]]] = {each: [] for each in registers}
    starts: dict[int, list[Register]] = {}
    for s, r in registers:
        for state, row in entries[s]:
            if row[r] >= 0:
                onward[state, row[r]].append((None, (s, r)))
            else:
                starts.setdefault(row[r], []).append((s, r))
    reached: dict[Register, int] = {}
    for code, firsts in starts.items():
        for register in Search(firsts, onward.__getitem__):
            reached[register] = OPEN if register in reached else code
    return {register: code for register, code in reached.items() if code <= CONSTANT}
