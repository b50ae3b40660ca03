"""Pictures of a world's state, and filmstrips of plans and episodes."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..core.dynamics import State
from .boards import board, value_picture
from .scenes import Stage
from .svg import MUTED, Picture, clipped, column, label, row, wrapped

MOST_FRAMES = 120

_SIDE = 112


def state_picture(stage: Stage, state: State, side: float = _SIDE) -> Picture:
    boards = row([board(scene, side) for scene in stage.scenes(state)])
    rest = label(*(clipped(f"{name} = {text}") for name, text in stage.rest(state).items()))
    return column([part for part in (boards, rest) if part.height])


def plan_film(plan: Any) -> Picture:
    """In a declared world, its whole state; otherwise what the sensors show."""
    if plan.origin is None or plan.origin[0].stochastic:
        return film(plan.frames, plan.actions) if plan.frames else label(str(plan))
    world, start = plan.origin
    stage, states = Stage(world), list(accumulate(plan.actions, world.step, initial=start))
    frames = {n: state_picture(stage, states[n]) for n in _shown(len(states))}
    return _strip(frames, plan.actions)


def film(readings: Sequence[Any], actions: Sequence[str]) -> Picture:
    return _strip({n: value_picture(readings[n], _SIDE) for n in _shown(len(readings))}, actions)


def _shown(count: int) -> list[int]:
    """Of a long film, its two ends."""
    return [n for n in range(count) if min(n, count - 1 - n) < MOST_FRAMES // 2]


def _strip(frames: dict[int, Picture], actions: Sequence[str]) -> Picture:
    strip = []
    for number, frame in frames.items():
        if number and number - 1 not in frames:
            strip.append(label("", "…", f"{len(actions) + 1 - len(frames):,} more", fill=MUTED))
        caption = clipped(f"{number} {actions[number - 1]}" if number else "start", 28)
        strip.append(column([label(caption, fill=MUTED, font_size=11), frame], 2))
    return wrapped(strip)
