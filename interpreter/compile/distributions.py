"""Every result of a block that draws by chance, with its probability.

To follow each sequence of draws takes time exponential in their number, even where most end alike,
as a dealer's cards do. So the block is run in stages, on all runs at once. After each stage the
variables that will not be read again are dropped, and runs that then agree are merged.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from ..check import forms, ir
from ..check.types import BOOL, INT
from ..runtime.chance import every_way
from .scalar import Function

Runs = dict[tuple[Any, ...], float]  # the values of the variables, and their chance
Heed = Callable[[int, Any], None]  # is told how many runs there are, and one of them; may raise
Stage = Callable[[Runs, Heed], Runs]
Live = frozenset[ir.Var]

_FEW_DRAWS = 2  # these are quicker to follow than to merge
_HEED_EVERY = 1024  # sequences of draws


def distribution(
    block: ir.Block, given: Sequence[ir.Var], results: Sequence[ir.Var], doing: str
) -> Callable[[tuple[Any, ...], Heed], Runs]:
    """A function from the values of those `given` to the chances of those of the `results`."""
    if _draws(*block) <= _FEW_DRAWS:
        only = _stage(block, given, results, doing)
        return lambda values, heed: only({values: 1.0}, heed)
    block = _counted(block)
    assigned = (node.var for node in ir.walk(*block) if isinstance(node, ir.Assign | ir.Choose))
    held = list(dict.fromkeys([*given, *results, *assigned]))
    stages = [
        _stage((), given, [var if var in given else None for var in held], doing),
        _Stager(held, doing).block(block, frozenset(results)),
        _stage((), held, results, doing),
    ]
    return lambda values, heed: _in_turn(stages)({values: 1.0}, heed)


def _draws(*nodes: ir.Stmt) -> int:
    """At most how many one run makes. A loop of them counts as more than a few."""
    count = 0
    for node in nodes:
        match node:
            case ir.Choose():
                count += 1
            case ir.If():
                count += max(_draws(*node.yes), _draws(*node.no))
            case ir.For():
                count += _draws(*node.body) * (_FEW_DRAWS + 1)
    return count


def _stage(
    block: ir.Block, given: Sequence[ir.Var], kept: Sequence[ir.Var | None], doing: str
) -> Stage:
    function = Function("values", "choose", doing=doing)
    function.line(f"{function.packed(given)} = values")
    function.block(block)
    function.line(f"return ({''.join(f'{var and function.name(var)}, ' for var in kept)})")
    run = function.compile()

    def stage(runs: Runs, heed: Heed) -> Runs:
        merged: Runs = {}
        followed = itertools.count(1)
        for values, chance in runs.items():
            for share, after in every_way(lambda choose: run(values, choose)):  # noqa: B023
                merged[after] = merged.get(after, 0.0) + chance * share
                if not next(followed) % _HEED_EVERY:
                    heed(len(merged), after)
        return merged

    return stage


def _in_turn(stages: Sequence[Stage]) -> Stage:
    def stage(runs: Runs, heed: Heed) -> Runs:
        for each in stages:
            runs = each(runs, heed)
        return runs

    return stage


def _counted(block: ir.Block) -> ir.Block:
    """Each loop that draws gets a counter, and takes its items from lists that are variables.

    It is left as a `For` with no variables, whose one source is the test for another turn.
    """
    result: list[ir.Stmt] = []
    for node in block:
        if isinstance(node, ir.If):
            node = ir.If(node.test, _counted(node.yes), _counted(node.no))
        elif isinstance(node, ir.For) and _draws(node):
            named, turn = forms.Bindings(), ir.Var(INT, "turn", mutable=True)
            lists = [s if isinstance(s, ir.Const) else named.bind(s) for s in node.sources]
            result += [*named.statements(), ir.Assign(turn, forms.integer(0))]
            items = map(ir.Assign, node.vars, (forms.get(each, turn) for each in lists))
            onward = ir.Assign(turn, forms.op(INT, "add", turn, forms.integer(1)))
            goes_on = forms.op(BOOL, "lt", turn, forms.length(lists[0]))
            node = ir.For((), (goes_on,), (*items, onward, *_counted(node.body)))
        result.append(node)
    return tuple(result)


def _live_before(block: ir.Block, live: Live) -> Live:
    """The variables whose values may yet be read, given those that are after the block."""
    for node in reversed(block):
        match node:
            case ir.If():
                live = _live_before(node.yes, live) | _live_before(node.no, live)
            case ir.For():
                live |= _live_before(node.body, frozenset()) - {*node.vars}
            case ir.Assign() | ir.Choose():
                live -= {node.var}
        live = live.union(*(ir.free_vars(e) for e in ir.children(node) if isinstance(e, ir.Expr)))
    return live


class _Stager:
    def __init__(self, held: Sequence[ir.Var], doing: str) -> None:
        self._held, self._doing = held, doing

    def block(self, block: ir.Block, live: Live) -> Stage:
        """A stage is a draw with what follows from it, or an `if` or a loop that draws."""
        stages, end = [], len(block)
        for first in reversed([place for place, node in enumerate(block) if _draws(node)]):
            node = block[first]
            straight = block[first + isinstance(node, ir.If | ir.For) : end]
            stages += [self._straight(straight, live)] if straight else []
            live, end = _live_before(straight, live), first
            if isinstance(node, ir.If | ir.For):
                stages.append(self._compound(node, live))
                live = _live_before((node,), live)
        stages += [self._straight(block[:end], live)] if end or not block else []
        return _in_turn(stages[::-1])

    def _straight(self, block: ir.Block, live: Live) -> Stage:
        kept = [var if var in live else None for var in self._held]
        return _stage(block, self._held, kept, self._doing)

    def _compound(self, node: ir.If | ir.For, live: Live) -> Stage:
        if isinstance(node, ir.If):
            test, yes, no = node.test, self.block(node.yes, live), self.block(node.no, live)
        else:
            test, no = node.sources[0], self.block((), live)
            yes = self.block(node.body, _live_before((node,), live))
        function = Function("values", doing=self._doing)
        function.line(f"{function.packed(self._held)} = values")
        function.line(f"return {function.expression(test)}")
        holds = function.compile()

        def stage(runs: Runs, heed: Heed) -> Runs:
            done: Runs = {}
            while runs:
                passed = {values: chance for values, chance in runs.items() if holds(values)}
                _add(done, no({key: runs[key] for key in runs if key not in passed}, heed))
                runs = yes(passed, heed)
                if isinstance(node, ir.If):
                    return _add(done, runs)
            return done

        return stage


def _add(runs: Runs, others: Runs) -> Runs:
    for values, chance in others.items():
        runs[values] = runs.get(values, 0.0) + chance
    return runs
