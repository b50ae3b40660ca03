"""Stated limits, far above real use. Past one, a program is refused before it runs."""

from math import prod

from . import ir, types

TABLE_ENTRIES = 100_000  # in one table, and in all of a world's state
LOOP_LENGTH = 100_000
BASIC_ACTIONS = 10_000  # and as many sensors
EXPANDED_SIZE = (
    20_000  # expressions in one declaration, such as an action, its functions written out
)
DEPTH = 200  # of one expression or block, its functions written out; the back ends recurse
LOOP_DEPTH = 20  # Python's own limit
STEPS = 10_000_000  # operations in one action or sensor, and in all of a program's constants
LARGEST_INTEGER = 2**62
TOO_LARGE = "this number is too large; the limit is 2^62"
EXPONENT = 1023
SWEEP_RUNS = 100_000
IMPORT_DEPTH = 50
FILE_BYTES = 10_000_000


def entries(type: types.Type) -> int:
    match type:
        case types.Optional(plain):
            return entries(plain)
        case types.Table(item):
            return types.size(type) * entries(item)
        case types.List(item, most):
            return most * entries(item) if most else 1
        case types.Struct():
            return sum(map(entries, type.fields))
        case types.Atom():
            return 1


def depths(*nodes: ir.Expr | ir.Stmt) -> tuple[int, int]:
    """How deep the nodes are, and how deep their loops."""
    depth, most_loops, level = 0, 0, dict.fromkeys(nodes, 0)
    while level:
        depth, most_loops = depth + 1, max(most_loops, *level.values())
        level = {
            child: loops + (isinstance(node, ir.Each | ir.For) and child not in node.sources)
            for node, loops in level.items()
            for child in ir.children(node)
        }
    return depth, most_loops


def steps(*nodes: ir.Expr | ir.Stmt) -> int:
    """Roughly how many operations the nodes take. A loop of unknown length counts once."""
    total = 0
    for node in nodes:
        sources = node.sources if isinstance(node, ir.Each | ir.For) else ()
        inner = ir.children(node)[len(sources) :]
        total += 1 + steps(*sources) + prod(map(_longest, sources[:1])) * max(1, steps(*inner))
    return total


def _longest(source: ir.Expr) -> int:
    match source:
        case ir.Const(value=items) | ir.Op(name="list", args=items):
            return len(items)
        case ir.Op(name="entries", args=(table,)):
            return types.size(table.type)
        case ir.Op(name="flatten", args=(ir.Each() as outer,)):
            return _longest(outer) * _longest(outer.item)
        case ir.Each():
            return _longest(source.sources[0])
    return 1
