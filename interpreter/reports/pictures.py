"""One picture of anything: for a notebook, or to save as SVG."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.errors import InputError
from ..core.examples import Examples
from ..engines.automata.compare import placed
from ..engines.automata.graph import UpdateGraph
from ..engines.induce.concept import Concept
from . import concepts, films, models
from .boards import value_picture
from .charts import learning_curve
from .scenes import Stage
from .svg import Picture

Choice = TypeVar("Choice")

_BOARD_SIDE = 260


def draw(thing: Any, on: Any = None) -> Picture:
    """A model, a concept, a plan, an agent, examples, a world, a running box or a grid.

    A concept that is drawn `on` a grid shows the value of each of its parts there.
    """
    if on is None:
        return (by_class(_DRAWERS, thing) or _grid)(thing)
    if not isinstance(thing, Concept):
        raise InputError("only a concept is drawn on a grid")
    return concepts.operator_graph(thing, [on])


def by_class(choices: dict[str, Choice], thing: object) -> Choice | None:
    """By the names of its classes, since some of them lie in a layer above this one."""
    names = (each.__name__ for each in type(thing).__mro__)
    return next((choices[name] for name in names if name in choices), None)


def _model(model: Any) -> Picture:
    machine = placed(model)
    if isinstance(machine, UpdateGraph):
        return models.update_graph(machine)
    return models.state_machine(machine, models.state_names(model))


def _examples(examples: Examples) -> Picture:
    return concepts.gallery(examples, concepts.some_of_each(examples, 8))


def _box(box: Any) -> Picture:
    return films.state_picture(Stage(box.world), box.state, _BOARD_SIDE)


def _grid(grid: Any) -> Picture:
    if isinstance(grid, str):
        grid = grid.split()
    examples = Examples.of([grid], [True])
    return value_picture(concepts.readings(examples, 0), _BOARD_SIDE)


_DRAWERS: dict[str, Callable[[Any], Picture]] = {
    "Model": _model,
    "DotMachine": _model,
    "Concept": concepts.operator_graph,
    "Examples": _examples,
    "Plan": films.plan_film,
    "Agent": learning_curve,
    "World": lambda world: _box(world.start()),
    "Box": _box,
}
