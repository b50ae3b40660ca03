"""Which source an open edge most likely has, going by the edges that are settled."""

from collections import defaultdict

from . import tuning
from .graph import Edge, Graph

LIKELY, PLAIN, UNLIKELY = 1, 0, -1


class Prior:
    """Moves seldom copy a value, and often leave it where it is or take it back where it was."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._rows: list[list[int]] = graph.sources.tolist()
        self._between: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for transition, end in enumerate(graph.ends.tolist()[: graph.reset]):
            self._between[transition // graph.letters, end].append(transition)
        moved = [[source for source in row if source >= 0] for row in self._rows]
        copies = sum(len(row) - len({*row}) for row in moved)
        self._seldom_copies = copies <= tuning.FEW_COPIES * (
            sum(map(len, moved)) - len(graph.defining)
        )

    def of(self, edge: Edge, rivals: dict[int, int]) -> dict[int, int]:
        graph, rows, (transition, register) = self._graph, self._rows, edge
        start, end = graph.start_of(edge), graph.ends.item(transition)
        row = rows[transition]
        likely = {register} if start == end and self._keeps(row) else set()
        for back in self._between[end, start]:
            if register in rows[back] and self._undoes(row, rows[back]):
                likely.add(rows[back].index(register))
        taken = {*row} if self._seldom_copies else ()
        return {r: UNLIKELY if r in taken else LIKELY if r in likely else PLAIN for r in rivals}

    @staticmethod
    def _keeps(row: list[int]) -> bool:
        return all(source in (register, min(source, -1)) for register, source in enumerate(row))

    @staticmethod
    def _undoes(row: list[int], back: list[int]) -> bool:
        return all(s < 0 or back[s] < 0 or back[s] == r for r, s in enumerate(row))
