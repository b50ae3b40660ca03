"""Noticing readings that never stop growing, as a counter's or an id's do."""

import re
from collections import Counter

from .trace import Trace

FEWEST = 20  # readings that differ only in their numbers
_NUMBER = re.compile(r"[0-9a-fA-F-]*[0-9][0-9a-fA-F.-]*")


def growing_sensor(trace: Trace, fewest: int = FEWEST) -> tuple[str, list[str]] | None:
    """A sensor whose readings of one shape were still new late in the trace, and the latest."""
    for sensor, name in enumerate(trace.sensors if len(trace.values) >= fewest else ()):
        first: dict[int, int] = {}  # when each reading was first seen
        for time, readings in enumerate(trace.readings):
            if sensor in readings:
                first.setdefault(readings[sensor], time)
        shapes = {number: _NUMBER.sub("#", repr(trace.values[number])) for number in first}
        for shape, count in Counter(shapes.values()).most_common(1):
            alike = [number for number in first if shapes[number] == shape]
            if count >= fewest and first[alike[-1]] > trace.now // 2:
                return name, [f"{trace.values[number]!r:.60}" for number in alike[-2:]]
    return None
