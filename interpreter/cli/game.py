"""A world that a person steps by hand."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check import ir, types
from ..core.dynamics import State
from ..core.errors import InputError, RunError
from ..reports.scenes import Scene, Stage
from ..reports.values import plain, written
from .moves import action_named

if TYPE_CHECKING:
    from ..api.world import World


class _Moment(NamedTuple):
    action: str
    state: State
    reward: float = 0.0


class Game:
    def __init__(self, world: World, seed: int, blind: bool) -> None:
        """A `blind` game shows only the sensors, as a learner would have it."""
        self.world, self._blind = world, blind
        self._stage = Stage(world)
        self._choose = random.Random(seed).choice
        self._history = [_Moment("", world.initial(self._choose))]

    @property
    def moves(self) -> list[str]:
        return [moment.action for moment in self._history[1:]]

    def obey(self, word: str) -> str:
        """An action, `undo` or `restart`; returns it as it is spelt. The world's own names win."""
        if word == "undo" and word not in self.world.actions:
            self.undo()
        elif word == "restart" and word not in self.world.actions:
            self.restart()
        else:
            word = action_named(word, self.world.actions)
            self.act(word)
        return word

    def act(self, action: str) -> None:
        """If the world fails, in moving or in showing the result, the move is not made."""
        moves = len(self._history)
        try:
            moved = self.world.transition(self._history[-1].state, action, self._choose)
            self._history.append(_Moment(action, *moved))
            self._readings(), self._at_goal()
        except RunError as failure:
            del self._history[moves:]
            failure.moves = [*self.moves, action]
            raise

    def undo(self) -> None:
        if len(self._history) == 1:
            raise InputError("there is no move to undo")
        self._history.pop()

    def restart(self) -> None:
        del self._history[1:]

    def as_json(self) -> dict[str, Any]:
        _, state, reward = self._history[-1]
        seen = {} if self._blind else {"state": plain(self.world.describe(state))}
        outcome = {"reward": reward, "goal": self._at_goal(), "stopped": self.world.stopped(state)}
        return {"sensors": plain(self._readings())} | seen | outcome

    def boards(self) -> list[Scene]:
        return [] if self._blind else self._stage.scenes(self._history[-1].state)

    def facts(self) -> list[str]:
        """The sensors, and the state that no board shows."""
        lines, plain_readings = [], []
        for name, reading in self._readings().items():
            sensor = self.world.ir.sensors[name]
            if not types.is_board(sensor.type):
                plain_readings.append(f"{name} = {written(reading)}")
            elif isinstance(sensor, ir.Var) and not self._blind:
                plain_readings.append(f"{name} = {sensor.name} as drawn")
            else:
                lines += [f"{name}:", *(f"  {row}" for row in Scene.of(reading).lines())]
        rest = {} if self._blind else self._stage.rest(self._history[-1].state)
        hidden = [f"{name} = {text}" for name, text in rest.items()]
        for title, parts in ("sensors", plain_readings), ("state", hidden):
            lines += [f"{title}: {', '.join(parts)}"] if parts else []
        return lines

    def news(self) -> list[str]:
        *earlier, now = self._history
        total = sum(moment.reward for moment in self._history)
        items = {
            f"reward {now.reward:g}, in all {total:g}": now.reward or total,
            "nothing changed": not self._blind and earlier and earlier[-1].state == now.state,
            "the goal is reached": self._at_goal(),
            "the episode is over": self.world.stopped(now.state),
        }
        return [text for text, holds in items.items() if holds]

    def _readings(self) -> dict[str, Any]:
        state = self._history[-1].state
        return {name: self.world.read(state, name) for name in self.world.sensors}

    def _at_goal(self) -> bool | None:
        return self.world.goal(self._history[-1].state) if self.world.goal else None
