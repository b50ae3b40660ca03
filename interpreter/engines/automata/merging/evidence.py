"""Whether two sets of futures came from one state: Bayes factors under a Dirichlet prior."""

from math import expm1, inf, lgamma, log

from . import tuning
from .steps import END, Steps

_VETO = -25  # no amount of other evidence outweighs this

Row = dict[int, int]  # how often each symbol of one input was seen


class Node:
    """A state, or a node of the tree of futures, which grows only where it is looked at."""

    __slots__ = ("children", "number", "rows", "waiting")

    def __init__(self) -> None:
        self.number: int | None = None  # if it is a state
        self.rows: dict[int, Row] = {}  # by input
        self.children: dict[int, Node] = {}  # by symbol
        self.waiting: list[int] = []  # places that are not yet counted in `rows`


class Judge:
    def __init__(self, steps: Steps, concentration: float) -> None:
        self.work = 0  # pairs of nodes compared
        self._weighed: dict[tuple[int, ...], tuple[float, float]] = {}  # by two rows' counts
        self.exact, self.loose = concentration == tuning.STRICT, concentration == tuning.LOOSE
        self._symbols, self.concentration = steps.symbols, concentration
        self._inputs = [action for action, _ in steps.pairs]
        self.priors = [concentration * share for share in steps.shares()]
        self._looks = {s for s, action in enumerate(self._inputs) if action in steps.looks}
        self.depth = tuning.STRICT_DEPTH if self.exact and not steps.adrift else tuning.DEPTH
        self.depth = tuning.LOOKING_DEPTH if steps.looks else self.depth

    def open(self, node: Node) -> None:
        """Count the places that wait at a node, and hand them on to its children."""
        symbols, rows, children = self._symbols, node.rows, node.children
        for place in node.waiting:
            if (symbol := symbols[place]) == END:
                continue
            if symbol in children:
                rows[self._inputs[symbol]][symbol] += 1
            elif symbol in self._looks:
                row = rows.setdefault(self._inputs[symbol], {})
                row[symbol] = row.get(symbol, 0) + 1
                node.waiting.append(place + 1)
                continue
            else:
                rows.setdefault(self._inputs[symbol], {})[symbol] = 1
                children[symbol] = Node()
            children[symbol].waiting.append(place + 1)
        node.waiting = []

    def likelihood(self, row: Row) -> float:
        """The log probability of the row's outputs.

        Without chance, each odd one has a fixed price. With chance, most of what any row must cost
        is pardoned, so that a near twin is cheap.
        """
        commonest, seen = max(row, key=row.__getitem__), sum(row.values())
        if not self.loose:
            return self._chance({commonest: 1}) - tuning.ODD * (seen - row[commonest])
        return self._chance(row) - tuning.PARDON * self._chance({commonest: seen})

    def _chance(self, row: Row) -> float:
        priors, alpha = self.priors, self.concentration
        total = sum(lgamma(priors[s] + count) - lgamma(priors[s]) for s, count in row.items())
        return total - lgamma(alpha + sum(row.values())) + lgamma(alpha)

    def compare(self, node: Node, state: Node) -> tuple[float, float]:
        """The fit of merging the node into the state, as a log Bayes factor, and the doubt.

        The fit is against futures that have nothing in common. The doubt is the odds on a near
        twin, which differs in a few rows; so agreement elsewhere cannot hide one clear difference.
        """
        return self._walk(node, state, self.depth, node, state)

    def _walk(
        self, one: Node, other: Node, depth: int, node: Node, state: Node
    ) -> tuple[float, float]:
        if one.waiting:
            self.open(one)
        if other.waiting:
            self.open(other)
        self.work += 1
        differs, rows, weighed = tuning.DIFFERS, other.rows, self._weighed
        fit, odds = 0.0, 1.0
        for action, mine in one.rows.items():
            if theirs := rows.get(action):
                key = (*mine, *mine.values(), END, *theirs, *theirs.values())
                term, doubt = weighed.get(key) or weighed.setdefault(key, self._weigh(mine, theirs))
                fit += term
                if (odds := odds * doubt) > tuning.HOPELESS:
                    return fit, inf
        for symbol, child in one.children.items() if depth else ():
            if (twin := other.children.get(symbol)) is None:
                continue
            more, doubt = self._walk(child, state if twin is node else twin, depth - 1, node, state)
            fit += more
            if (odds := odds * (1 + differs * (doubt - 1))) > tuning.HOPELESS:
                return fit, inf
        return fit, odds

    def _weigh(self, mine: Row, theirs: Row) -> tuple[float, float]:
        """The fit and the doubt of two rows."""
        fit = sum(_pooling(self.priors[s], n, theirs[s]) for s, n in mine.items() if s in theirs)
        fit -= _pooling(self.concentration, sum(mine.values()), sum(theirs.values()))
        return fit, inf if fit < _VETO else 1 + tuning.DIFFERS * expm1(-fit)

    def folds(self, node: Node, places: list[int], state: Node) -> bool:
        """Whether no row would have two outputs, if the node's places went on from the state."""
        symbols, inputs, looks = self._symbols, self._inputs, self._looks
        added: dict[tuple[Node, int], tuple[int, Node]] = {}  # by node and input
        for place in places:
            at = state
            while (symbol := symbols[place]) != END:
                place += 1
                if at.waiting:
                    self.open(at)
                if row := at.rows.get(inputs[symbol]):
                    if symbol not in row:
                        return False
                    at = at.children.get(symbol, at)
                    at = state if at is node else at
                elif (key := (at, inputs[symbol])) in added:
                    seen, at = added[key]
                    if seen != symbol:
                        return False
                elif symbol in looks:
                    added[key] = symbol, at
                else:
                    added[key] = symbol, Node()
                    added[key][1].waiting.append(place)
                    break
        return True


def _pooling(prior: float, one: int, other: int) -> float:
    if one == 1:
        return log(1 + other / prior)
    return lgamma(prior + one + other) - lgamma(prior + one) - lgamma(prior + other) + lgamma(prior)
