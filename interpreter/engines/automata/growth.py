"""Noticing readings that never stop growing, as a counter's or an id's do."""

import re
from collections import Counter

from .trace import Trace

FEWEST = 20  # readings that differ only in their numbers
_NUMBER = re.compile(r"[0-9a-fA-F-]*[0-9][0-9a-fA-F.-]*")


def growing_sensor(trace: Trace, fewest: int = FEWEST) -> tuple[str, list[str]] | None:
    """A sensor whose readings of one shape were still new late in the trace, and the latest.

    Many readings are no fault in themselves. These keep rising or falling, or never come again.
    """
    for sensor, name in enumerate(trace.sensors if len(trace.values) >= fewest else ()):
        times = _first_and_last(trace, sensor)
        texts = {number: repr(trace.values[number]) for number in times}
        shapes = {number: _NUMBER.sub("#", text) for number, text in texts.items()}
        for shape, count in Counter(shapes.values()).most_common(1):
            alike = [number for number in times if shapes[number] == shape]
            if count < fewest or times[alike[-1]][0] <= trace.now // 2:
                continue
            early, late = alike[: count // 2], alike[-count // 4 :]
            gone = all(times[number][1] < times[late[0]][0] for number in early)
            old, new = ([(len(texts[n]), texts[n]) for n in part] for part in (early, late))
            if gone or min(new) > max(old) or max(new) < min(old):
                return name, [texts[number][:60] for number in alike[-2:]]
    return None


def _first_and_last(trace: Trace, sensor: int) -> dict[int, list[int]]:
    """When each reading was seen, in the order of their first times."""
    times: dict[int, list[int]] = {}
    for time, readings in enumerate(trace.readings):
        if sensor in readings:
            times.setdefault(readings[sensor], [time, time])[1] = time
    return times
