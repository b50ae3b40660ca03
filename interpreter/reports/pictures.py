"""One picture of anything: for a notebook, or to save as SVG."""

from typing import Any

from ..core.errors import InputError
from ..core.examples import Examples
from ..engines.agent.loop import Agent
from ..engines.automata.compare import Holder, placed
from ..engines.automata.comparison import Comparison
from ..engines.induce.concept import Concept
from ..runtime.box import Box
from . import concepts, films, models
from .boards import value_picture
from .charts import learning_curve
from .differences import differences
from .policies import Solution, policy_picture
from .results import Plan, World
from .scenes import Stage
from .svg import Picture

_BOARD_SIDE = 260


def draw(thing: Any, on: Any = None) -> Picture:
    """A model, a concept, a plan, an agent, examples, a world, a running box or a grid.

    A concept that is drawn `on` a grid shows the value of each of its parts there.
    """
    match thing:
        case Concept():
            return concepts.operator_graph(thing, [] if on is None else [on])
        case _ if on is not None:
            raise InputError("only a concept is drawn on a grid")
        case Examples():
            return concepts.gallery(thing, concepts.some_of_each(thing, 8))
        case Agent():
            return learning_curve(thing)
        case Box():
            return _box(thing)
        case World():
            return _box(thing.start())
        case Holder():
            return models.own_picture(placed(thing), models.given_names(thing))
        case Solution():
            return policy_picture(thing)
        case Comparison():
            return differences(thing)
        case Plan():
            return films.plan_film(thing)
    return _grid(thing)


def _box(box: Any) -> Picture:
    stage = Stage(box.world)
    return films.with_key(films.state_picture(stage, box.state, _BOARD_SIDE), stage, [box.state])


def _grid(grid: Any) -> Picture:
    if isinstance(grid, str):
        grid = grid.split()
    examples = Examples.of([grid], [True])
    return value_picture(concepts.readings(examples, 0), _BOARD_SIDE)
