"""A theory, written in the language."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...core.boards import Cell, Direction
from .directions import WAYS, headings
from .rules import AFTER, Block, Guard, Rule, Spot, Stops, Theory

INDENT = "    "


def quoted(symbol: str) -> str:
    return "'\"'" if symbol == '"' else f'"{symbol}"'


def indented(lines: Sequence[str]) -> list[str]:
    return [INDENT + line for line in lines]


def _under(head: str, lines: Sequence[str]) -> list[str]:
    """One `rewrite` may stand on the line of its head."""
    rest = lines[1:]
    if lines[0].startswith(("rewrite", "pass")) and all(line.startswith(INDENT) for line in rest):
        return [f"{head}: {lines[0]}", *rest]
    return [f"{head}:", *indented(lines)]


class Wording(NamedTuple):
    """What the grid and its symbols are called. A symbol with no name is quoted."""

    table: str = "board"
    names: Mapping[str, str] = {}

    def lines(self, actions: Sequence[str], theory: Theory, stops: Stops) -> list[str]:
        lines = []
        for name, alike in itertools.groupby(actions, lambda action: action.partition("(")[0]):
            lines += self._declaration(name, list(alike), headings(actions), theory, stops)
        after = [line for block in theory[AFTER] for line in self._after(block)]
        after += [f"if not any({self._cells(symbol)}): stop" for symbol in stops.lacking]
        after += [
            f"if any(dilate({self._cells(one)}, 4) & {self._cells(other)}): stop"
            for one, other in stops.touching
        ]
        return lines + (_under("after", after) if after else [])

    def _fresh(self, name: str) -> str:
        return self._fresh(name + "_") if name in (self.table, *self.names.values()) else name

    def _word(self, symbol: str | None) -> str:
        return self.names.get(symbol) or quoted(symbol) if symbol else "none"

    def _cells(self, symbol: str | None) -> str:
        return f"cells({self.table}, {self._word(symbol)})"

    def _declaration(
        self,
        name: str,
        actions: Sequence[str],
        facing: Mapping[str, tuple[str, Direction]],
        theory: Theory,
        stops: Stops,
    ) -> list[str]:
        """Its parameters are told from the names of its actions. Those alike share a branch."""
        given = {a: a[len(name) + 1 : -1].split(", ") if a != name else [] for a in actions}
        columns = [list(dict.fromkeys(column)) for column in zip(*given.values(), strict=True)]
        ways = [facing[action][1] for action in actions]
        turning = [[each[n] for each in given.values()] == ways for n in range(len(columns))]
        along = next((n for n, c in enumerate(columns) if turning[n] and c == [*WAYS]), None)
        names = [self._fresh("d" if n == along else f"p{n + 1}") for n in range(len(columns))]
        branches: dict[tuple[str, ...], list[str]] = {}
        for action in actions:
            family, way = facing[action]
            d = None if along is None else names[along]
            body = sorted(self._stop(each, way, d) for each in stops.before.get(action, ()))
            for block in theory[family]:
                lines = self._block(block.facing(way), (d or way) if block.turns else None)
                body += self._guarded(block.guard, d or way, lines)
            branches.setdefault(tuple(body), []).append(action)
        kinds = [_type(column, f"{name.title()}{n + 1}") for n, column in enumerate(columns)]
        types = [f"type {kind} = {members}" for kind, members in kinds if members]
        parameters = ", ".join(f"{n}: {kind}" for n, (kind, _) in zip(names, kinds, strict=True))
        lines = [*next(iter(branches))] if len(branches) == 1 else []
        for each, own in branches.items() if len(branches) > 1 else ():
            test = " or ".join(
                " and ".join(f"{n} == {value}" for n, value in zip(names, given[a], strict=True))
                for a in own
            )
            lines += _under(f"if {test}", each) if each else []
        head = f"action {name}({parameters})" if columns else f"action {name}"
        return types + _under(head, lines or ["pass  # never seen to change anything"])

    def _stop(self, pattern: Mapping[Cell, str | None], way: Direction, d: str | None) -> str:
        """`stop` lets the action finish, so this comes first and sees the grid as it was."""
        actor, c = self._cells(pattern[0, 0]), self._fresh("c")
        tests = " and ".join(
            f"{self.table}[{c}{_steps(at, way, d)}] == {self._word(symbol)}"
            for at, symbol in pattern.items()
            if at != (0, 0)
        )
        return f"if any({f'[{tests} for {c} in {actor}]' if tests else actor}): stop"

    def _after(self, block: Block) -> list[str]:
        d = self._fresh("d")
        lines = self._block(block, d if block.turns else None)
        return self._guarded(
            block.guard, d, _under(f"for {d} in Dir", lines) if block.turns else lines
        )

    def _guarded(self, guard: Guard | None, along: str, lines: list[str]) -> list[str]:
        if not (guard and lines):
            return lines
        *behind, cells = map(self._cells, guard.row)
        cells = f"shift({behind[0]}, {along}) & {cells}" if behind else cells
        return _under(f"if {'not ' * (not guard.present)}any({cells})", lines)

    def _block(self, block: Block, along: str | None) -> list[str]:
        rules = block.rules
        if not rules:
            return []
        if block.mode == "beside":
            return [self._contact(*rules[0].spots)]
        if along is None:  # whichever way reads best
            along = way = min(WAYS[1:] + WAYS[:1], key=lambda way: _rows(block, way))
            rules = tuple(rule.turned(way, Direction.east) for rule in rules)
        head = f"rewrite {'all ' * (block.mode != 'first')}{self.table} along {along}:"
        texts = list(map(self._rule, rules))
        lines = [f"{head} {texts[0]}"] if len(texts) == 1 else [head, *indented(texts)]
        if block.mode == "repeat":
            return _under(f"for _ in 1..{self.table}.rows + {self.table}.cols", lines)
        return lines

    def _contact(self, source: Spot, target: Spot) -> str:
        near, own = (" | ".join(map(self._cells, spot.holds)) for spot in (source, target))
        own, c = f"({own})" if len(target.holds) > 1 else own, self._fresh("c")
        change = f"{self.table}[{c}] = {self._word(target.becomes)}"
        return f"for {c} in dilate({near}, 4) & {own}: {change}"

    def _rule(self, rule: Rule) -> str:
        spots, (rows, cols) = {spot.at: spot for spot in rule.spots}, rule.shape
        table = [[spots.get((r, c), Spot((r, c), "")) for c in range(cols)] for r in range(rows)]

        def side(after: bool) -> str:
            words = [[self._spot(spot, after) for spot in row] for row in table]
            for way in WAYS:
                words = [["none"] * len(words[0])] * (way in rule.edges) + words
                words = [list(column) for column in zip(*words, strict=True)][::-1]
            return " / ".join(map(" ".join, words))

        return f"{side(False)} -> {side(True)}"

    def _spot(self, spot: Spot, after: bool) -> str:
        words = [self._word(symbol) for symbol in (after and spot.becomes) or spot.holds]
        if len(words) > 1 and not after:
            words = [f"({' | '.join(words)})"]
        return (words[0] if len(words) == 1 else "_") + "*" * spot.many


def _rows(block: Block, way: Direction) -> int:
    rules = [rule.turned(way, Direction.east) for rule in block.rules]
    return sum(rule.shape[0] + len({*rule.edges} & {*WAYS[::2]}) for rule in rules)


def _type(values: Sequence[str], name: str) -> tuple[str, str]:
    """A parameter's type, and its members if it must be declared."""
    if values[0].lstrip("-").isdigit():
        return f"{values[0]}..{values[-1]}", ""
    known = {WAYS: "Dir", ("false", "true"): "bool"}.get(tuple(values))
    return (known, "") if known else (name, " | ".join(values))


def _steps(offset: Cell, way: Direction, d: str | None) -> str:
    """Such as ` + north + east`, or ` + d + next(d)` where `d` holds the way that is faced."""
    first = WAYS.index(way) if d else 0
    words = (f"+ {d}", f"+ next({d})", f"- {d}", f"+ prev({d})") if d else [f"+ {w}" for w in WAYS]
    return "".join(
        f" {word}" * (offset[0] * each.step[0] + offset[1] * each.step[1])
        for each, word in zip(WAYS[first:] + WAYS[:first], words, strict=True)
    )
