"""Pictures of a world's state, and filmstrips of plans and episodes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from ..check import ir
from ..core.dynamics import State
from .boards import board, swatch, value_picture
from .diagrams import wrap
from .scenes import Stage
from .svg import MUTED, Picture, clipped, column, label, row, tag, wrapped
from .values import written

MOST_FRAMES = 120

_SIDE = 112
_MOST_SENSED = 4


def state_picture(stage: Stage, state: State, side: float = _SIDE) -> Picture:
    scenes = stage.scenes(state)
    across = 3 if len(scenes) > 4 else 2
    side = side if len(scenes) < 3 else side * 1.2 / across
    drawn = [board(scene, side) for scene in scenes]
    if len(scenes) > 1:
        names = (label(clipped(scene.name, 16), fill=MUTED, font_size=11) for scene in scenes)
        drawn = [column(pair, 0) for pair in zip(drawn, names, strict=True)]
    boards = column([row(drawn[n : n + across], 6) for n in range(0, len(drawn), across)], 6)
    said = (f"{name} = {text}" for name, text in stage.rest(state).items())
    rest = label(*(line for each in said for line in wrap(each, 4, 32)))
    return column([part for part in (boards, rest) if part.height])


def with_key(drawn: Picture, stage: Stage, states: Iterable[State]) -> Picture:
    """With what each glyph in those states stands for."""
    keys = {}
    for scene in (scene for state in states for scene in stage.scenes(state)):
        for glyph, name in stage.meanings(scene).items():
            if (glyph, name) not in keys:
                sign = swatch(scene, glyph, glyph in scene.legend and glyph not in scene.ground)
                keys[glyph, name] = row([sign, label(clipped(name), fill=MUTED)], 5)
    key = _flowing(keys.values(), max(drawn.width, 320), 12)
    return column([key, drawn], 12, align=0) if keys else drawn


def start_of(plan: Any) -> Picture:
    """Where a plan that was not found would have begun."""
    if plan.origin is None:
        return value_picture(plan.frames[0], _SIDE)
    stage, start = Stage(plan.origin[0]), plan.origin[1]
    return with_key(state_picture(stage, start), stage, [start])


def plan_film(plan: Any) -> Picture:
    """In a declared world, its whole state; otherwise what the sensors show."""
    if plan.actions is None:
        return label(str(plan))
    if plan.origin is None or plan.origin[0].stochastic:
        return film(plan.frames, plan.actions)
    world, start = plan.origin
    stage, states = Stage(world), list(accumulate(plan.actions, world.step, initial=start))
    frames = {
        n: column([state_picture(stage, states[n]), _sensed(plan.frames[n], world)])
        for n in _shown(len(states))
    }
    return with_key(_strip(frames, plan.actions), stage, (states[n] for n in frames))


def _sensed(readings: Mapping[str, Any], world: Any) -> Picture:
    """The readings that the picture of the state does not repeat."""
    own = {name for name, sensor in world.ir.sensors.items() if not isinstance(sensor, ir.Var)}
    plain = [name for name in readings if name in own and not isinstance(readings[name], tuple)]
    lines = (clipped(f"{name} = {written(readings[name])}", 24) for name in plain[:_MOST_SENSED])
    return label(*lines, fill=MUTED, font_size=11)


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
        caption = clipped(f"{number}. {actions[number - 1]}" if number else "start", 28)
        strip.append(column([label(caption, fill=MUTED, font_size=11), frame], 2))
    return _flowing(strip, 940, 22)


def _flowing(pictures: Iterable[Picture], width: float, gap: float) -> Picture:
    """In rows, which a narrow page can break again."""
    marked = []
    for number, each in enumerate(pictures):
        room = f"{each.width:.0f} {each.height:.0f} {int(number == 0)}"
        marked.append(replace(each, body=tag("g", each.body, data_flows=room)))
    return wrapped(marked, width, gap)
