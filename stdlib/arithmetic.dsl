# Operators for examples that are not grids: a world's numeric and Boolean sensors.

# The value that occurs most often; of several, the lowest.
def commonest(ns: list[int]) -> int:
    let rising = sorted(ns)
    let starts = [i for i, n in enumerate(rising) if i == 0 or n != rising[i - 1]] + [len(ns)]
    let times = [starts[i] - starts[i - 1] for i, _ in enumerate(starts) if i > 0]
    return rising[starts[position(times, max(times))]]

# Where the labels are best told apart, by Gini's impurity: the position of the last value below
# the cut. The values rise, and have the labels beside them.
def purest(differs: list[bool], truths: list[bool]) -> int:
    let n = 1.0 * len(truths)
    let scores = [
        let k = i + 1.0, gap = n * below - k * count(truths) in
        gap * gap / max(k * (n - k), 1) if differs[i] else -1.0
        for i, below in enumerate(accumulate([int(t) for t in truths]))
    ]
    return position(scores, max(scores))

# Halfway between the two values that part the labels best. Missing values, which equal nothing,
# are left out.
def best_cut(xs: list[float], truths: list[bool]) -> float:
    let order = [i for i in ranking(xs) if xs[i] == xs[i]]
    let rising = [xs[i] for i in order]
    let following = [rising[min(i + 1, len(rising) - 1)] for i, _ in enumerate(rising)]
    let at = purest([x < y for x, y in zip(rising, following)], [truths[i] for i in order])
    return (rising[at] + following[at]) / 2

def best_whole_cut(ns: list[int], truths: list[bool]) -> int:
    let rising = sorted(ns)
    let following = [rising[min(i + 1, len(rising) - 1)] for i, _ in enumerate(rising)]
    let at = purest([m < n for m, n in zip(rising, following)], [truths[i] for i in ranking(ns)])
    return rising[at] + (following[at] - rising[at]) // 2

# From numbers to truth values. Both Arithmetic and Spatial build on these.
operators Comparisons:
    op Equal(a: int, b: int) -> bool = a == b
    op Less(a: int, b: int) -> bool = a < b
    op Even(n: int) -> bool = n % 2 == 0

    # Against small constants.
    op Exactly{k: 0..9}(n: int) -> bool = n == k
    op AtLeast{k: 0..9}(n: int) -> bool = n >= k

    # Against constants fitted on the training examples, however large.
    terminal Usual(n: int) -> bool:
        fit usual = commonest(n)
        return n == usual
    terminal AboveMedian(n: int) -> bool:
        fit median = sorted(n)[(len(n) - 1) // 2]
        return n > median

operators Arithmetic extends Comparisons:
    op And(a: bool, b: bool) -> bool = a and b
    op Or(a: bool, b: bool) -> bool = a or b
    op Not(a: bool) -> bool = not a
    op Iff(a: bool, b: bool) -> bool = a == b

    op Add(a: int, b: int) -> int = a + b
    op Subtract(a: int, b: int) -> int = a - b
    op Multiply(a: int, b: int) -> int = a * b
    op Distance(a: int, b: int) -> int = abs(a - b)
    op Larger(a: int, b: int) -> int = a if a > b else b
    op Smaller(a: int, b: int) -> int = a if a < b else b
    op Remainder{k: 3..9}(n: int) -> int = n % k
    op Divides(a: int, b: int) -> bool = b == 0 if a == 0 else b % a == 0

    # 1 for true and 0 for false, so that truths can be counted.
    op Indicator(a: bool) -> int = int(a)

    # Thresholds beyond those of Comparisons, and the ends of the training range.
    op Above{k: 9..100}(n: int) -> bool = n > k
    terminal Highest(n: int) -> bool:
        fit most = max(n)
        return n >= most
    terminal Lowest(n: int) -> bool:
        fit least = min(n)
        return n <= least

    # More than a cut that is fitted to the labels.
    terminal Over(n: int) -> bool:
        fit cut = best_whole_cut(n, labels)
        return n > cut
    # At most such a cut.
    terminal UpTo(n: int) -> bool:
        fit cut = best_whole_cut(n, labels)
        return n <= cut

    # A measurement is more than a cut that is fitted to the labels. A missing one never is.
    terminal Greater(x: float) -> bool:
        fit cut = best_cut(x, labels)
        return x > cut
    # A measurement is at most such a cut. A missing one never is.
    terminal AtMost(x: float) -> bool:
        fit cut = best_cut(x, labels)
        return x <= cut
    op Below(a: float, b: float) -> bool = a < b
    op Missing(x: float) -> bool = x != x

    # A named value.
    op Is{e: Symbol}(name: Map) -> bool = all(cells(name, e))
    op Equal(a: Map, b: Map) -> bool = a == b
