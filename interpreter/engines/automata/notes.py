"""What a run says of itself, in plain words."""

from collections import Counter

from ...core.stops import Limit
from .glitches import Glitch


def budget(limit: Limit, checking: bool, looked: bool) -> str:
    if checking:
        return (
            f"The {limit} ran out in the final check. The model fits what was seen, but may be "
            "wrong. Allow more, or ask for a shorter check."
        )
    return (
        f"The {limit} ran out before the model was whole. "
        f"{'Repeating moves showed no chance at work, but a' if looked else 'A'} box that is "
        "too complex for this budget cannot be told apart from one that is now and then random."
    )


def trap(states: int, misfit: int) -> str:
    part = f"{states} states" if states > 1 else "one state"
    lost = (
        f"What the box did up to move {misfit:,} is not in the model, and no moves were found that "
        "lead back to it. (One wrong reading among those first moves would look the same.)"
        if misfit
        else "Its other states could not be reached again, so they are not checked."
    )
    return (
        f"The box seems to have fallen into a trap: {part} that it cannot leave. The model covers "
        f"those, and passed its check there. {lost} "
        "If the box has a reset, learn it with use_reset=True."
    )


def outvoted(glitches: list[Glitch]) -> str:
    commonest = "; ".join(
        f"{action} gave {wrong}{f', not {right}' if right else ''} ({count:,})"
        for (action, wrong, right), count in Counter(glitches).most_common(3)
    )
    return f"Readings outvoted as glitches: {len(glitches):,}. The commonest: {commonest}."


def growing(sensor: tuple[str, list[str]]) -> str:
    name, latest = sensor
    return (
        f"`{name}` keeps showing new values, such as {' and '.join(latest)}. If they hold a "
        "counter, a time or an id, no finite model fits: map them to a few kinds before "
        "the learner sees them."
    )
