"""What an experiment can call, and the fields of what comes back. `api/calls/` fills both in."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

from ..core.stops import Limit, Stop
from .maps import LEVEL
from .types import INT, TEXT, Enum, List, Optional, Record, Type

WORLD = Record("World")
BOX = Record("Box")
MODEL = Record("Model")
EXAMPLES = Record("Examples")
OPERATORS = Record("Operators")
CONCEPT = Record("Concept")
CONDITION = Record("Condition")  # an expression that is read in the world's scope
LIMIT = Optional(Enum(get_args(Limit)))
NAMES = List(TEXT)
UNREAD: Any = False  # the `origin` of a saved model, whose sensors only the run will know

Parameters = Mapping[str, Type | tuple[Type, ...]]  # each takes one type, or any of several


class Signature(NamedTuple):
    result: Type
    required: Parameters
    optional: Parameters


CALLS: dict[str, Callable[[], Signature]] = {}  # each is loaded when a program first makes it
FIELDS: dict[Type, dict[str, Type]] = {
    LEVEL: {"rows": INT, "cols": INT},
    WORLD: {"actions": NAMES, "sensors": NAMES},
    BOX: {"actions": NAMES, "sensors": NAMES, "states": INT},
    EXAMPLES: {"size": INT},
}


def ending(*stops: Stop) -> dict[str, Type]:
    """The fields of a result that ends in one of these ways, or by its budget, or by Ctrl-C."""
    return {"stop": Enum((*stops, "budget", "interrupted")), "limit": LIMIT}
