# The 26 constructive operators of Kapočiūtė-Dzikienė and Raškinis (2010), in the order of their
# Table 1. The paper's types I, M, L and N are Map, Mask, bool and int here, and an object with
# several components is a list.

def sizes(ms: list[Mask]) -> list[int] = [count(m) for m in ms]

# True for the first item that equals `wanted`, and for no other.
def first_equal(ns: list[int], wanted: int) -> list[bool] = [
    i == position(ns, wanted) for i, _ in enumerate(ns)
]

# Exact 2-means in one dimension: the largest number of the lower cluster. The best split is the
# one with the most variance between its sides. Of equally good splits, the lowest is taken.
def two_means(ns: list[int]) -> int:
    let rising = sorted(ns)
    let n = 1.0 * len(ns)
    let scores = [
        let k = i + 1.0, gap = n * below - k * sum(ns) in gap * gap / max(k * (n - k), 1)
        for i, below in enumerate(accumulate(rising))
    ]
    return rising[position(scores, max(scores))]

operators Induce2010:
    # From a percept to the cells that hold one symbol.
    op Change{e: Symbol}(p: Map) -> Mask = cells(p, e)

    # Logic.
    op Conjunction(a: bool, b: bool) -> bool = a and b
    op Disjunction(a: bool, b: bool) -> bool = a or b
    op Negation(a: bool) -> bool = not a
    op Equivalence(a: bool, b: bool) -> bool = a == b

    # Two objects, component by component. Lists of different lengths compare as unequal,
    # and have no conjunction or disjunction.
    op Compare(a: Mask, b: Mask) -> bool = a == b
    op Compare(xs: list[Mask], ys: list[Mask]) -> bool = xs == ys
    op ObjConj(a: Mask, b: Mask) -> Mask = a & b
    op ObjConj(xs: list[Mask], ys: list[Mask]) -> list[Mask] = [x & y for x, y in zip(xs, ys)]
    op ObjDisj(a: Mask, b: Mask) -> Mask = a | b
    op ObjDisj(xs: list[Mask], ys: list[Mask]) -> list[Mask] = [x | y for x, y in zip(xs, ys)]

    # One mask with every component.
    op MultipleConj(a: Mask, ms: list[Mask]) -> list[Mask] = [a & m for m in ms]
    op MultipleDisj(a: Mask, ms: list[Mask]) -> list[Mask] = [a | m for m in ms]

    # The chosen components, put together.
    op SelectiveDisj(chosen: list[bool], ms: list[Mask]) -> Mask:
        return union(m for keep, m in zip(chosen, ms) if keep)

    # Counting.
    op CountTVal(m: Mask) -> int = count(m)
    op CountComponents(ms: list[Mask]) -> int = len(ms)
    op TValExists(m: Mask) -> bool = any(m)

    # Choosing components by size: the first that is largest or smallest, or all that are.
    op MaxComponent(ms: list[Mask]) -> list[bool]:
        return first_equal(sizes(ms), max(sizes(ms), default = 0))
    op MaxComponents(ms: list[Mask]) -> list[bool]:
        return [size == max(sizes(ms), default = 0) for size in sizes(ms)]
    op MinComponent(ms: list[Mask]) -> list[bool]:
        return first_equal(sizes(ms), min(sizes(ms), default = 0))
    op MinComponents(ms: list[Mask]) -> list[bool]:
        return [size == min(sizes(ms), default = 0) for size in sizes(ms)]

    # Growing by one cell. The original cells stay, and nothing grows past an edge.
    op Put4Neighbors(m: Mask) -> Mask = dilate(m, 4)
    op Put4Neighbors(ms: list[Mask]) -> list[Mask] = [dilate(m, 4) for m in ms]
    op Put8Neighbors(m: Mask) -> Mask = dilate(m, 8)
    op Put8Neighbors(ms: list[Mask]) -> list[Mask] = [dilate(m, 8) for m in ms]

    # Splitting. Components come in the reading order of their first cells.
    op SplitToGroups4(m: Mask) -> list[Mask] = components(m, 4)
    op SplitToGroups8(m: Mask) -> list[Mask] = components(m, 8)
    op SplitToGroups(m: Mask) -> list[Mask] = [mask(c) for c in m]

    # Terminals see the whole training collection: in a `fit` line, `n` is the list of all its
    # values. What they fit is frozen into the concept, which then judges each new grid alone.

    # More than the cut between the two clusters of training values.
    terminal Cluster(n: int) -> bool:
        fit cut = two_means(n)
        return n > cut
    # At least the largest training value.
    terminal MaxObjects(n: int) -> bool:
        fit most = max(n)
        return n >= most
    # At most the smallest training value.
    terminal MinObjects(n: int) -> bool:
        fit least = min(n)
        return n <= least
