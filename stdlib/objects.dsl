# Operators for examples that hold lists of records, such as the cars of a train. The search itself
# filters and counts the records, and lists their fields, as the language does.

from std.arithmetic import Arithmetic

operators Objects extends Arithmetic without Multiply, Remainder, Divides, Above, Larger, Smaller:
    op Total(ns: list[int]) -> int = sum(ns)
    # The extremes, or 0 for an empty list.
    op Most(ns: list[int]) -> int = max(ns, default = 0)
    op Least(ns: list[int]) -> int = min(ns, default = 0)
    op First(ns: list[int]) -> int = ns[0] if len(ns) > 0 else 0
    op Last(ns: list[int]) -> int = ns[-1] if len(ns) > 0 else 0
    # How many different values there are.
    op Variety(ns: list[int]) -> int = len(distinct(ns))
    op Rising(ns: list[int]) -> bool = ns == sorted(ns)

    # The same for measurements.
    op Sum(xs: list[float]) -> float = sum(xs)
    op Maximum(xs: list[float]) -> float = max(xs, default = 0.0)
    op Minimum(xs: list[float]) -> float = min(xs, default = 0.0)
