# Operators for examples that are not grids: a world's numeric and Boolean sensors.

# The value that occurs most often; of several, the lowest.
def commonest(ns: list[int]) -> int:
    let rising = sorted(ns)
    let starts = [i for i, n in enumerate(rising) if i == 0 or n != rising[i - 1]] + [len(ns)]
    let times = [starts[i] - starts[i - 1] for i, _ in enumerate(starts) if i > 0]
    return rising[starts[position(times, max(times))]]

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
