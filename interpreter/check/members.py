"""Members that a sensor shows as other than a name: `"354+250"`, `ok(json = '[2, 0]')`."""

import json
from collections.abc import Hashable
from typing import NamedTuple

from ..core.errors import InputError
from ..core.readings import from_json
from ..diagnostics.diagnostic import error
from ..syntax import tree


class Member(NamedTuple):
    name: tree.Name
    shown: Hashable
    declared: bool = True  # a quoted one is written as text wherever it is used


def special(node: tree.Expr) -> Member | None:
    match node:
        case tree.Literal(value=str(text)):
            return Member(tree.Name(node.span, text), text, declared=False)
        case tree.Call(
            callee=tree.Name() as name,
            arguments=(tree.Argument(name=tree.Name(text="json"), value=tree.Literal() as given),),
        ):
            return Member(name, _decoded(given))
    return None


def _decoded(given: tree.Literal) -> Hashable:
    try:
        return from_json(json.loads(str(given.value)))
    except (ValueError, RecursionError, InputError):
        hint = "write it as a saved model does, as in `'[200, \"OK\"]'`"
        raise error("this is not a reading in JSON", given.span, hint) from None
