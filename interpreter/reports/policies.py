"""A policy, as arrows on its world's board, or else as the moves that it makes."""

import itertools
import re
from typing import Any, Protocol, runtime_checkable

from ..check import types, values
from ..core.boards import Direction
from .boards import board
from .films import state_picture
from .results import World
from .scenes import Scene, Stage
from .svg import MUTED, Picture, clipped, column, label, wrapped
from .values import written

_ARROWS = dict(zip(Direction, "↑→↓←", strict=True))
_MOST_BOARDS, _MOST_STATES = 16, 30
_MOST_SCANNED = 200_000
_SIDE = 200


@runtime_checkable
class Solution(Protocol):
    policy: Any
    maximise: str


def policy_picture(solution: Any) -> Picture:
    policy, title = solution.policy, label(*str(solution).split("; "))
    if policy is None:
        return title
    if maps := _maps(policy):
        parts = [
            column([board(scene, _SIDE), label(*map(clipped, lines), fill=MUTED)])
            for scene, lines in maps[:_MOST_BOARDS]
        ]
        parts += [label("and more boards", fill=MUTED)] * (len(maps) > _MOST_BOARDS)
    elif isinstance(policy.system, World):
        stage, states = Stage(policy.system), policy.visited()  # type: ignore[arg-type]
        parts = [
            column(
                [
                    state_picture(stage, policy.aim.state(state)),
                    label(clipped(policy[state]), font_weight="bold"),
                ]
            )
            for state in states[:_MOST_STATES]
        ]
        parts += [label(line, fill=MUTED) for line in _left_out(states)]
    else:
        parts = [label(*(clipped(line, 100) for line in policy_lines(solution)))]
    return column([title, wrapped(parts, gap=18)], 14, align=0)


def policy_lines(solution: Any) -> list[str]:
    if (policy := solution.policy) is None:
        return []
    if maps := _maps(policy):
        scene, lines = maps[0]
        return [*scene.lines(), *lines, *["and more boards, which --out draws"] * (len(maps) > 1)]
    states = policy.visited()
    lines = [
        f"{_named(policy.system, policy.aim.state(state))}: {policy[state]}"
        for state in states[:_MOST_STATES]
    ]
    return lines + _left_out(states)


def _left_out(states: list[Any]) -> list[str]:
    more = len(states) - _MOST_STATES
    return [f"and {more:,} more states"] * (more > 0)


def _named(system: Any, state: Any) -> str:
    if isinstance(system, World):
        held = zip(system.ir.state, state, strict=True)
        parts = {v.name: values.show(v.type, it) for v, it in held if v is not system.ir.stopped}
    else:
        parts = {"state": written(getattr(state, "node", state))}
        parts |= {sensor: written(system.read(state, sensor)) for sensor in system.sensors}
    return ", ".join(f"{name} = {text}".replace("\n", "/") for name, text in parts.items())


def _maps(policy: Any) -> list[tuple[Scene, list[str]]]:
    """The action in each place of the world's first cell: a board for each setting of the rest."""
    world = policy.system
    variables = world.ir.state if isinstance(world, World) and not policy.aim.looks_back else ()
    place = next((n for n, var in enumerate(variables) if isinstance(var.type, types.Cell)), None)
    if place is None:
        return []
    groups: dict[Any, list[Any]] = {}
    for state in itertools.islice(policy, _MOST_SCANNED):
        rest = state[:place], state[place + 1 :]
        if not world.stopped(state) and (rest in groups or len(groups) <= _MOST_BOARDS):
            groups.setdefault(rest, []).append(state)
    stage = Stage(world)
    return [_map(policy, stage, place, states) for states in groups.values()]


def _map(policy: Any, stage: Stage, place: int, states: list[Any]) -> tuple[Scene, list[str]]:
    grid = policy.system.ir.state[place].type
    scenes = stage.scenes(states[0])
    scene = next(s for s in scenes if (s.cols, len(s.ground)) == (grid.cols, types.size(grid)))
    marks: dict[str, str] = {}
    for action in dict.fromkeys(map(policy.get, states)):
        arrows = [arrow for way, arrow in _ARROWS.items() if way in re.split(r"[\W_]", action)]
        wishes = (*arrows, *action, f"{len(marks)}")
        marks[action] = next(each for each in wishes if each not in marks.values())
    chosen = {state[place]: marks[policy[state]] for state in states}
    ground = [chosen.get(cell, symbol) for cell, symbol in enumerate(scene.ground)]
    others = {cell: glyph for cell, glyph in scene.pieces.items() if cell not in chosen}
    lines = [f"{name} = {text}" for name, text in stage.rest(states[0]).items()]
    lines += [f"{mark} {action}" for action, mark in marks.items() if mark not in _ARROWS.values()]
    return Scene(scene.cols, ground, others), lines
