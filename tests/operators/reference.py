"""Every standard operator in plain Python, on sets of (row, col).

Each takes the grid's size, then its family's parameter, then its arguments. None is no value.
"""

from collections import Counter
from fractions import Fraction
from itertools import product
from statistics import median_low

FOUR = [(-1, 0), (1, 0), (0, -1), (0, 1)]
EIGHT = [*FOUR, (-1, -1), (-1, 1), (1, -1), (1, 1)]
STEP = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


def whole(size):
    return set(product(*map(range, size)))


def moved(size, m, steps):
    return {(r + down, c + right) for r, c in m for down, right in steps} & whole(size)


def walk(start, room, steps):
    seen, waiting = set(start), list(start)
    while waiting:
        r, c = waiting.pop()
        fresh = {(r + down, c + right) for down, right in steps} & room - seen
        seen |= fresh
        waiting += fresh
    return seen


def groups(m, steps):
    left, found = set(m), []
    while left:
        found.append(walk({min(left)}, m, steps))
        left -= found[-1]
    return found


def each_mask(function):
    def overloaded(size, *arguments):
        if not isinstance(arguments[0], list):
            return function(size, *arguments)
        if len(set(map(len, arguments))) > 1:
            return None
        return [function(size, *masks) for masks in zip(*arguments, strict=True)]

    return overloaded


def best(pick, first_only):
    def flags(_, ms):
        winners = [i for i, m in enumerate(ms) if len(m) == pick(map(len, ms))]
        return [i in (winners[:1] if first_only else winners) for i in range(len(ms))]

    return flags


def chosen(_, flags, ms):
    if len(flags) != len(ms):
        return None
    return {cell for flag, m in zip(flags, ms, strict=True) if flag for cell in m}


def rim(size):
    return {(r, c) for r, c in whole(size) if r in (0, size[0] - 1) or c in (0, size[1] - 1)}


def lines(size, axis):
    return [{cell for cell in whole(size) if cell[axis] == i} for i in range(size[axis])]


def in_line(_, length, m):
    return any(
        all((r + i * down, c + i * right) in m for i in range(length))
        for r, c in m
        for down, right in EIGHT
    )


def box(_, m):
    return set(product(*(range(min(v), max(v) + 1) for v in zip(*m, strict=True)))) if m else set()


def beyond(size, d, m):
    return moved(size, m, [(i * STEP[d][0], i * STEP[d][1]) for i in range(1, max(size))])


def fits(*numbers):
    """Arithmetic has no value once the sizes of its terms leave 62 bits."""
    return sum(map(abs, numbers)) < 2**62


OPERATORS = {
    "Change": lambda size, e, p: {(r, c) for r, c in whole(size) if p[r][c] == e},
    "Conjunction": lambda _, a, b: a and b,
    "Disjunction": lambda _, a, b: a or b,
    "Negation": lambda _, a: not a,
    "Equivalence": lambda _, a, b: a == b,
    "Compare": lambda _, a, b: a == b,
    "ObjConj": each_mask(lambda _, a, b: a & b),
    "ObjDisj": each_mask(lambda _, a, b: a | b),
    "MultipleConj": lambda _, a, ms: [a & m for m in ms],
    "MultipleDisj": lambda _, a, ms: [a | m for m in ms],
    "SelectiveDisj": chosen,
    "CountTVal": lambda _, m: len(m),
    "CountComponents": lambda _, ms: len(ms),
    "TValExists": lambda _, m: bool(m),
    "MaxComponent": best(max, True),
    "MaxComponents": best(max, False),
    "MinComponent": best(min, True),
    "MinComponents": best(min, False),
    "Put4Neighbors": each_mask(lambda size, m: m | moved(size, m, FOUR)),
    "Put8Neighbors": each_mask(lambda size, m: m | moved(size, m, EIGHT)),
    "SplitToGroups4": lambda _, m: groups(m, FOUR),
    "SplitToGroups8": lambda _, m: groups(m, EIGHT),
    "SplitToGroups": lambda _, m: [{cell} for cell in sorted(m)],
    "Cluster": lambda _, cut, n: n > cut,
    "MaxObjects": lambda _, k, n: n >= k,
    "MinObjects": lambda _, k, n: n <= k,
    # Spatial
    "At": lambda size, c, m: c in m if c in whole(size) else None,
    "Complement": lambda size, m: whole(size) - m,
    "Without": lambda _, a, b: a - b,
    "Subset": lambda _, a, b: a <= b,
    "Shift": lambda size, d, m: moved(size, m, [STEP[d]]),
    "Beyond": beyond,
    "RowsOf": lambda size, m: {c for line in lines(size, 0) if line & m for c in line},
    "ColumnsOf": lambda size, m: {c for line in lines(size, 1) if line & m for c in line},
    "FullRows": lambda size, m: {c for line in lines(size, 0) if line <= m for c in line},
    "FullColumns": lambda size, m: {c for line in lines(size, 1) if line <= m for c in line},
    "InLine": in_line,
    "OnBorder": lambda size, m: m & rim(size),
    "Outline": lambda _, m: {(r, c) for r, c in m if any((r + y, c + x) not in m for y, x in FOUR)},
    "BoundingBox": box,
    "Holes": lambda size, m: whole(size) - m - walk(rim(size) - m, whole(size) - m, FOUR),
    "Reach": lambda _, start, through: walk(start, through, FOUR),
    "FlipLeftRight": lambda size, m: {(r, size[1] - 1 - c) for r, c in m},
    "FlipUpDown": lambda size, m: {(size[0] - 1 - r, c) for r, c in m},
    "HalfTurn": lambda size, m: {(size[0] - 1 - r, size[1] - 1 - c) for r, c in m},
    # Comparisons
    "Equal": lambda _, a, b: a == b,
    "Less": lambda _, a, b: a < b,
    "Even": lambda _, n: not n & 1,
    "Exactly": lambda _, k, n: n == k,
    "AtLeast": lambda _, k, n: n >= k,
    "Usual": lambda _, k, n: n == k,
    "AboveMedian": lambda _, k, n: n > k,
    # Arithmetic
    "And": lambda _, a, b: a and b,
    "Or": lambda _, a, b: a or b,
    "Not": lambda _, a: not a,
    "Iff": lambda _, a, b: a == b,
    "Add": lambda _, a, b: a + b if fits(a, b) else None,
    "Subtract": lambda _, a, b: a - b if fits(a, b) else None,
    "Multiply": lambda _, a, b: a * b if fits(a * b) else None,
    "Distance": lambda _, a, b: abs(a - b) if fits(a, b) else None,
    "Larger": lambda _, a, b: max(a, b),
    "Smaller": lambda _, a, b: min(a, b),
    "Remainder": lambda _, k, n: n % k,
    "Divides": lambda _, a, b: Fraction(b, a).denominator == 1 if a else b == 0,
    "Indicator": lambda _, a: int(a),
    "Above": lambda _, k, n: n > k,
    "Highest": lambda _, k, n: n >= k,
    "Lowest": lambda _, k, n: n <= k,
    "Over": lambda _, k, n: n > k,
    "UpTo": lambda _, k, n: n <= k,
    "Greater": lambda _, k, x: x > k,
    "AtMost": lambda _, k, x: x <= k,
    "Below": lambda _, a, b: a < b,
    "Missing": lambda _, x: str(x) == "nan",
    "Is": lambda _, e, rows: set("".join(rows)) == {e},
}


def two_means(ns):
    """The lowest cut with the least squared distance from each number to its cluster's mean."""

    def scatter(cut):
        sides = [n for n in ns if n <= cut], [n for n in ns if n > cut]
        return sum((n - Fraction(sum(side), len(side))) ** 2 for side in sides for n in side)

    return min(sorted(set(ns)), key=scatter)


FITS = {
    "Cluster": two_means,
    "MaxObjects": max,
    "MinObjects": min,
    "Usual": lambda ns: max(sorted(set(ns)), key=Counter(ns).get),
    "AboveMedian": median_low,
    "Highest": max,
    "Lowest": min,
}
