"""The order of a session's steps, from their numbers or their times."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from math import isnan, nan
from operator import gt
from typing import Any

# As a spreadsheet saves it: 1/28/2027 8:05 PM, 28.01.27 20:05:30, 2027/01/28 20:05.
_LOCAL = re.compile(
    r"(?!\d{4}-)(\d{1,4})[./-](\d\d?)[./-](\d{1,4}),?\s+"
    r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([AP]M)?",
    re.IGNORECASE,
)

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED = re.compile(r"^(\d\d?)?[ -]?([A-Za-z]{3})[a-z]*(?(1)| (\d\d?),?)[ -](\d{4}|\d\d)")

Clock = Callable[[Any], float]


class UnsettledError(Exception):
    """The step at this place is earlier than the one before, and no single order fits."""


def clocks_for(times: Iterable[Any]) -> list[Clock]:
    """Each way to read the times. Only a number above 12 tells a day from a month."""
    days = {time[:10]: time for time in times if isinstance(time, str) and ":" in time}
    local = [*filter(_LOCAL.fullmatch, days.values())]
    ways: list[Clock] = [partial(_moment, day_first=way) for way in {False, bool(local)}]
    return [way for way in ways if not any(map(isnan, map(way, local)))] or ways


def order_of(times: Sequence[Any], clocks: Sequence[Clock]) -> Sequence[int]:
    """A table may have been sorted by another column, or have the newest row first."""
    orders, rows = [], range(len(times))
    for clock in clocks:
        moments = [*map(clock, times)]
        if not any(falls := [*map(gt, moments, moments[1:])]):
            return rows
        settled = len({moment for moment in moments if not isnan(moment)}) == len(moments)
        orders.append(settled and sorted(rows, key=moments.__getitem__))
    if not orders[0] or orders[0] != orders[-1]:
        raise UnsettledError(falls.index(True) + 1)
    return orders[0]


def _in_digits(date: re.Match[str]) -> str:
    """Of 28-Jan-27 or January 28, 2027."""
    year, month = f"20{date[4]}"[-4:], _MONTHS.index(date[2].lower()) + 1
    return f"{year}/{month}/{date[1] or date[3]}"


def _moment(time: Any, day_first: bool) -> float:
    """NaN for what is no number, and no date with a time."""
    try:
        if not (isinstance(time, str) and ":" in time):
            return float(time)
        if not (found := _LOCAL.fullmatch(_NAMED.sub(_in_digits, time))):
            return datetime.fromisoformat(time).timestamp()
        a, b, c, hour, minute = map(int, found.groups()[:5])
        year, month, day = (a, b, c) if a > 31 else (c, b, a) if day_first else (c, a, b)
        hour = hour % 12 + 12 * (found[7].upper() == "PM") if found[7] else hour
        when = datetime(year if year > 99 else 2000 + year, month, day, hour, minute)
        return when.timestamp() + float(found[6] or 0)
    except (TypeError, ValueError, OverflowError):
        return nan
