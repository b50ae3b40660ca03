"""A world as users hold it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..check import arguments, expressions, ir, lineage, maps, types, values, worlds
from ..check.experiment_calls import Quote, pure_test
from ..check.scope import WorldTemplate
from ..compile.world import CompiledWorld
from ..core.drawable import Drawable
from ..core.dynamics import State
from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest

if TYPE_CHECKING:
    from ..interop.gymnasium.environment import WorldEnv, WorldVectorEnv


class Condition(NamedTuple):
    """A `label =` or `goal =` expression, with the experiment's variables that it uses."""

    quote: Quote
    captured: dict[str, ir.Const]


class World(CompiledWorld, Drawable):
    recipe: Callable[[], World]  # how `Program.world` made it

    def __init__(self, instance: worlds.Instance) -> None:
        super().__init__(instance.world)
        self.instance = instance

    def __reduce__(self) -> tuple[Any, ...]:
        """Generated code cannot be pickled, so the program's text goes in its place."""
        return self.recipe, ()

    def __deepcopy__(self, memo: object) -> World:
        return self

    @property
    def constants(self) -> dict[str, ir.Const]:
        """Its parameters too."""
        names = self.instance.scope.names
        return {name: entry for name, entry in names.items() if isinstance(entry, ir.Const)}

    @cached_property
    def text(self) -> Callable[[State], str]:
        """Draws a state."""
        from ..reports.scenes import Stage

        return Stage(self).text

    @cached_property
    def pixels(self) -> Callable[[State], Any]:
        """Draws a state as an RGB array."""
        from ..reports.pixels import Camera

        return Camera(self).pixels

    def to_gymnasium(
        self, render_mode: str | None = None, max_steps: int | None = None
    ) -> WorldEnv:
        from ..interop.gymnasium.environment import WorldEnv

        return WorldEnv(self, render_mode, max_steps)

    def to_gymnasium_vector(
        self,
        num_envs: int,
        render_mode: str | None = None,
        max_steps: int | None = None,
        max_episode_steps: int | None = None,
    ) -> WorldVectorEnv:
        """`gymnasium.make_vec` passes a registered time limit as `max_episode_steps`."""
        from ..interop.gymnasium.environment import WorldVectorEnv

        limits = [each for each in (max_steps, max_episode_steps) if each is not None]
        return WorldVectorEnv(self, num_envs, render_mode, min(limits, default=None))

    def is_same(self, other: object) -> bool:
        return isinstance(other, World) and other.instance.identity == self.instance.identity

    def test(self, condition: Condition) -> Callable[[State], bool]:
        """The condition as a test of a state."""
        node, outer = condition.quote
        scope = outer.inner()
        scope.names.update(condition.captured)
        scope = worlds.read_in(self.instance, scope)
        scope.checker.renew()
        test = pure_test(expressions.infer(node, scope), node.span, scope)
        return self.function_of_state(test, "while testing a label or a goal")


def make_world(template: WorldTemplate, given: Mapping[str, Any]) -> World:
    world = template.declaration.name.text
    defaults = {each.name.text: each.default for each, _ in lineage.parameters(template)}
    for name in given.keys() - defaults.keys():
        raise InputError(f"{world} has no parameter `{name}`; {suggest(name, defaults)}")
    for name, default in defaults.items():
        if default is None and name not in given:
            raise InputError(f"{world} needs an argument for `{name}`")

    def constant(name: str, type: types.Type) -> ir.Const:
        try:
            return _constant(type, given[name])
        except ValueError as failure:
            raise InputError(f"the argument `{name}` of {world}: {failure}") from None

    template.scope.checker.renew()
    instance = worlds.instantiate(template, arguments.read(template, given, constant))
    template.scope.checker.raise_mistakes()
    return World(instance)


def _constant(type: types.Type, value: Any) -> ir.Const:
    if type != types.MAP:
        return ir.Const(type, values.encode(type, value))
    if isinstance(value, str):
        return maps.map_of(maps.rows_of(value))
    return maps.map_of(values.encode(types.List(types.TEXT), value))
