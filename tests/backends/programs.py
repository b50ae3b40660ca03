"""Random well-typed programs, on which all back ends must agree.

A template's `<int>` is any expression of that kind. In `<int|cell>` the template's own variable,
spelled `$`, is in scope as a cell. The programs may fail while they run, as real ones do.
"""

import itertools
import re
import warnings

from hypothesis import strategies as st

from worldsdsl.api.program import Program

# fmt: off
COMMON = {
    "bool": [
        "not <bool>", "<bool> and <bool>", "<bool> or <bool>", "<bool> == <bool>",
        "<int> < <int>", "<int> >= <int>", "<int> == <int>", "<int> in <ints>", "<ints> == <ints>",
        "<int> in <int>..<int>", "<float> < <float>", "<dir> != <dir>", "<spot> == <spot>",
        "<spot> in <mask>", "<spot> == none", "<mask> == <mask>", "<masks> == <masks>",
        "any(<mask>)", "all(<mask>)", "any(<bool|cell> for $ in <mask>)",
        "all(<bool|int> for $ in <ints>)", "any(<bool|dir> for $ in Dir)",
        "first(<ints>) == first(<ints>)", "first(<masks>) == <mask>",
    ],
    "int": [
        "<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> // 3", "<int> % 4", "-<int>",
        "(<int> % 4 - 1) ** (<int> % 5)", "(<int> % 9) ** 2",
        "<int> // <int>", "<int> % <int>", "abs(<int>)", "int(<bool>)", "int(<dir>)",
        "max(<int>, <int>)", "min(<int>, <int>, <int>)", "count(<mask>)", "len(<masks>)",
        "sum(<ints>)", "max(<ints>, default = <int>)", "min(<ints>)", "<ints>[<int> % 2]",
        "position(<ints>, <int>)", "position(<masks>, <mask>)", "<cell>.row", "<cell>.col",
        "count(<bool|mask> for $ in <masks>)",
        "let $ = <int> in <int|int>",
    ],
    "float": ["<int> / 4", "<float> + <float>", "<float> * 0.5", "max(<float>, <int>)",
              "<float> ** 3"],
    "dir": ["-<dir>", "next(<dir>)", "prev(<dir>)", "[north, west, south][<int> % 3]"],
    "spot": [
        "<spot> + <dir>", "<spot> - <dir>", "<spot> + (<int>, <int>)", "first(<mask>)",
        "<spot> if <bool> else none", "<spot> + <int> * <dir>", "<spot> - <dir> * 2",
    ],
    "cell": ["only(<mask>)", "only(mask(first(<mask>)))", "only(mask(<spot>))"],
    "mask": [
        "<mask> & <mask>", "<mask> | <mask>", "<mask> ^ <mask>", "~<mask>", "mask(<spot>)",
        "shift(<mask>, <dir>)", "flood(<mask>, <dir>)", "mirror(<mask>, <dir>)",
        "dilate(<mask>, 4)", "dilate(<mask>, 8)", "spread(<mask>, <mask>, 4)",
        "spread(<mask>, <mask>, 8)", "union(<masks>)",
        "union($ for $ in <masks> if <bool|mask>)", "union(<mask>, <mask>)", "<masks>[-1]",
        "mask(<spot|cell> for $ in <mask> if <bool|cell>)", "let $ = <mask> in <mask|mask>",
    ],
    "ints": [
        "[<int>, <int>]", "(n + <int>) % 3..<int> % 5", "<ints> + <ints>", "sorted(<ints>)",
        "distinct(<ints>)", "accumulate(<ints>)", "[<int|mask> for $ in <masks>]",
        "[<int|int> for $ in <ints> if <bool|int>]", "[<int|cell> for $ in <mask>]",
        "[<int|int> for $, _ in enumerate(<masks>)]", "[$ * y for $, y in zip(<ints>, <ints>)]",
        "<ints>[<int>:<int>]", "<ints>[:-1]", "<ints>[<int>:]", "reversed(<ints>)",
        "<ints> * (<int> % 4 - 1)",
        "[y + <int|int> for $ in <ints> for y in <ints|int>]",
    ],
    "masks": [
        "components(<mask>, 4)", "components(<mask>, 8)", "[<mask>, <mask>]",
        "[mask($) for $ in <mask>]", "[<mask|mask> for $ in <masks> if <bool|mask>]",
        "[<mask|dir> for $ in Dir]", "<masks>[<int>:]",
    ],
}
IN_WORLDS = {
    "bool": ["<thing> == <thing>", "switches[<thing>, <bool>]", "lit[<cell>]", "held == none",
             "lit[<spot>] == <bool>", "board[<spot>] == <thing>", "<thing> in board",
             "<guard> == <guard>", "<guard> in <guards>", "<spot> in trail", "spare == <guard>"],
    "int": ["int(scores[<dir>])", "sum(int(s) * int(s) * 90 for s in scores)",
            "accumulate(scores)[-1]", "held + 0 if held != none else <int>"],
    "thing": ["next(<thing>)", "board[<cell>]"],
    "mask": ["cells(board, <thing>)", "<guard>.seen", "mask(trail)"],
    "cell": ["<guard>.at"],
    "dir": ["<guard>.facing"],
    "ints": ["[int($.facing) for $ in <guards> if <bool|guard>]", "[int($) for $ in <guard>.bag]"],
    "guard": ["Guard(<cell>, <dir>, <mask>, [])", "(<guards> + [chief])[0]",
              "Guard(facing = <dir>, at = me, seen = false, bag = <ints>[:2])"],
    "guards": ["<guards> + [<guard>]", "<guards>[<int>:<int>]", "reversed(<guards>)",
               "2 * [<guard>]",
               "[$ for $ in <guards> if <bool|guard>]"],
}
IN_OPERATORS = {
    "bool": ["p[<spot>] == e", "p[<spot>] == p[<spot>]"],
    "int": ["count(symbol == e for symbol in p)", "a.rows", "p.cols"],
    "spot": ["(n, <int>)"],
    "mask": ["cells(p, e)", 'cells(p, "A.")', "cells(p, p[<cell>])"],
}
CONSTANTS = {"bool": ["true", "false"], "int": ["0", "1", "2", "5"], "float": ["0.5"],
             "dir": ["north", "east", "south", "west"], "ints": ["[3, 1, 3]"]}
WORLD_NAMES = {
    "bool": ["flag"], "int": ["int(n)", "int(turn)"], "dir": ["facing"], "thing": ["item", "rock"],
    "spot": ["(me + facing if flag else none)", "target"], "cell": ["me"],
    "mask": ["lit", "cells(board, rock)"], "masks": ["[lit]"], "ints": ["[int(n), int(turn)]"],
    "guard": ["chief"], "guards": ["guards"],
}
OPERATOR_NAMES = {
    "bool": ["flag"], "int": ["n"], "dir": ["d"], "spot": ["first(a)", "first(b)"],
    "cell": ["only(mask(first(a | ~a)))"], "mask": ["a", "b"], "masks": ["ms"],
    "ints": ["[count(m) for m in ms]"],
}
STATEMENTS = [
    "n = <int> % 8 - 2", "n += <int>", "turn += <int>", "flag = <bool>", "item = <thing>",
    "facing = <dir>", "me = <cell>", "me += <dir>", "target = <spot>", "lit = <mask>",
    "held = <int> % 4 if <bool> else none", "lit[<cell>] = <bool>", "board[<cell>] = <thing>",
    "board = <thing>", "scores[<dir>] += <int>", "scores = [<int|dir> for $ in Dir]",
    "switches[<thing>, <bool>] = <bool>", "swap board[<cell>], board[<spot>]",
    "swap lit[<cell>], flag", "permute scores by (north, east, west)",
    "rewrite board along <way>: rock empty -> empty rock",
    "rewrite board along <way>: _ gem _ -> rock _ gem", "rewrite lit along <way>: true _ -> _ true",
    "rewrite all board along <way>: (x: rock | item) _ -> empty x",
    "rewrite all board along <way>: (x: _) gem none -> gem x none",
    "rewrite board along <way>: item (rock | gem)* empty -> empty _* item",
    "rewrite all lit along <way>: true true -> false _",
    "rewrite board along <way>: (x: _) (y: gem | empty) / x _ -> y item / _ x",
    "rewrite board along <way>:\n    gem (rock | item) -> empty gem\n    (x: _) x -> rock _\n"
    "    else: turn += 1",
    "rewrite all board along <way>:\n    gem / (x: _) -> x / gem\n    _ rock -> item empty\n"
    "    else: flag = <bool>",
    "chief = <guard>", "chief.facing = <dir>", "chief.seen[<cell>] = <bool>", "spare = <guard>",
    "guards = <guards>[-2:]", "guards += [<guard>]", "if len(guards) > 0: guards[-1].at = <cell>",
    "trail = [me] + trail[:-1]", "swap trail[<int> % 2], me", "chief.bag = chief.bag[1:] + [<int>]",
    "reward <float>", "if <bool>: stop",
]
CHANCES = [
    "item = random", "target = random", "scores = random", "guards = random",
    "choose $ in Dir by [1, 0, 2.5, 0.25]\nfacing = $",
    "choose $ in Dir by scores if <bool|dir> or $ == east\nfacing = $",
    "choose $ in <ints> + [2] by abs(<int|int>) + int($ == 2)\nturn += $",
    "if chance(0.3): flag = <bool>\nelif chance(turn / 2): turn += 1",
    "flag = turn > 0 and chance(1 / turn) or not chance(0.5)",
    "turn += 1 if chance(0.5) else int(chance(0.25))",
    "choose $ in Dir by 3 if <bool|dir> else 1 if $ != facing\nfacing = $",
    "choose $ in <mask> | mask(me)\nme = $", "choose $ in <ints> if <bool|int>\nturn += $",
]
BLOCKS = [
    "if <bool>:\n<block>", "if <bool>:\n<block>\nelif <bool>:\n<block>\nelse:\n<block>",
    "for $ in <ints>:\n<block|int>", "for $ in Dir:\n<block|dir>",
    "for $ in 0..len(guards) - 1:\n    guards[$].facing = <dir|int>\n"
    "    guards[$].at = guards[0].at",
    "for $ in 0..len(trail) - 1:\n    swap trail[$], me\n<block|int>",
    "for $ in mask(me) | mask(target):\n<block|cell>", "if true:\n    let $ = <int>\n<block|int>",
]
# fmt: on

WORLD = """\
world Base:
    type Cell = {grid}({rows}, {cols})
    type Thing = empty "." | rock "o" | gem "*"
    type Guard = record(at: Cell, facing: Dir, seen: bool[Cell], bag: list[mod 3, 2])
    state n: -2..5 = random
    state turn: mod 3 = random
    state flag: bool = random
    state item: Thing = random
    state facing: Dir = random
    state me: Cell = random
    state target: Cell? = random
    state held: (0..3)? = random
    state lit: bool[Cell] = random
    state board: Thing[Cell] = random
    state scores: (mod 4)[Dir] = random
    state switches: bool[Thing, bool] = random
    state chief: Guard = random
    state spare: Guard? = none
    state guards: list[Guard, 2] = random
    state trail: list[Cell, 3] = random
"""
# `Probe` applies the operator to its state, so that the scalar back end can be asked too.
LIBRARY = """\
operators Library:
    op Random{{e: Symbol, d: Dir}}(
        a: Mask, b: Mask, p: Map, n: int, flag: bool, ms: list[Mask]
    ) -> {sort} = {body}

world Probe(rows = 1, cols = 1):
    type Cell = grid(rows, cols)
    state a: bool[Cell] = false
    state b: bool[Cell] = false
    state p: Symbol[Cell] = "."
    state n: -9..9 = 0
    state flag: bool = false
    state length: 0..3 = 0
    state parts: bool[Cell][0..2] = false
    action wait: pass
    sensor result = Random{{"A", west}}(a, b, p, n, flag, [parts[i] for i in 0..length - 1])
"""
SORTS = {"bool": "bool", "int": "int", "mask": "Mask", "ints": "list[int]", "masks": "list[Mask]"}
SMALL_SIZES = [(1, 1), (1, 3), (2, 2), (2, 3), (3, 3)]
SIZES = [*SMALL_SIZES, (4, 5), (8, 8), (5, 13)]


class Writer:
    def __init__(self, rng, rules, names, statements=()):
        self.rng, self.statements, self.serial = rng, statements, itertools.count()
        self.rules, self.names = _joined(COMMON, rules), _joined(CONSTANTS, names)

    def fill(self, template, depth, variables=()):
        template = template.replace("<way>", "[<dir>][0]")  # unknown to the checker
        variable = f"x{next(self.serial)}"

        def hole(match):
            kind, bound = match.groups()
            inner = (*variables, (bound, variable)) if bound else variables
            return self.block(depth, inner) if kind == "block" else self.value(kind, depth, inner)

        return re.sub(r"<(\w+)(?:\|(\w+))?>", hole, template.replace("$", variable))

    def value(self, kind, depth, variables):
        rng, near = self.rng, [name for each, name in variables if each == kind]
        if depth > 0 and rng.random() < (0.3 if kind == "cell" else 0.8):
            template = rng.choice([*self.rules[kind], f"<{kind}> if <bool> else <{kind}>"])
            return f"({self.fill(template, depth - 1, variables)})"
        return rng.choice(near if near and rng.random() < 0.7 else self.names[kind])

    def block(self, depth, variables):
        statements = []
        for _ in range(self.rng.randint(1, 3)):
            nested = depth > 0 and self.rng.random() < 0.3
            template = self.rng.choice(BLOCKS if nested else self.statements)
            statements.append(self.fill(template, depth - nested, variables))
        return _indented("\n".join(statements))


def _joined(first, second):
    return {kind: first.get(kind, []) + second.get(kind, []) for kind in first | second}


def _indented(text):
    return "\n".join(f"    {line}" for line in text.split("\n"))


def world_text(rng, size, depth, chance):
    grid = rng.choice(["grid", "torus"])
    writer = Writer(rng, IN_WORLDS, WORLD_NAMES, STATEMENTS + CHANCES * chance)
    inherited = [
        "action dropped:\n<block>",
        "sensor dropped = <int>",
        *["after:\n<block>"] * (rng.random() < 0.2),
    ]
    members = [
        "action plain:\n<block>",
        "action guarded when <bool>:\n<block>",
        "action steered($: Dir):\n<block|dir>",
        *["after:\n<block>"] * (rng.random() < 0.3),
        "sensor number = <int>",
        "sensor shape = <mask>",
        "sensor place = <spot>",
        "sensor party: list[Guard, 3] = <guards>",
        "goal <bool>",
        *["invariant flag or n < 4 or <bool>"] * (rng.random() < 0.2),
    ]
    head = WORLD.format(grid=grid, rows=size[0], cols=size[1])
    old, new = (
        _indented("\n".join(writer.fill(m, depth) for m in ms)) for ms in (inherited, members)
    )
    return f"{head}{old}\nworld Random extends Base without dropped:\n{new}\n"


def library_text(rng, depth):
    kind = rng.choice(list(SORTS))
    body = Writer(rng, IN_OPERATORS, OPERATOR_NAMES).value(kind, depth, ())
    return LIBRARY.format(sort=SORTS[kind], body=body)


def worlds(sizes=SIZES, depth=2, chance=True):
    """The text of a world `Random`. Its start is random throughout, even without `chance`."""
    rngs = st.randoms(use_true_random=True)
    return st.builds(world_text, rngs, st.sampled_from(sizes), st.just(depth), st.just(chance))


def libraries(depth=4):
    """The text of a `Library` of one operator, and of the world `Probe`."""
    return st.builds(library_text, st.randoms(use_true_random=True), st.just(depth))


def load_text(text):
    with warnings.catch_warnings(action="ignore"):  # of rules that cannot fit
        return Program("random.dsl", {"random.dsl": text})
