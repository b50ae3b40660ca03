"""Stand-ins for arrays, which write down as source what is done to them.

Code that is run once on these leaves only its array operations behind, without the decisions that
chose them. This is partial evaluation by tracing, as in JAX.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partialmethod, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class Traced:
    """`emit` takes a template and its operands, and gives the stand-in for the result."""

    __array_ufunc__ = None  # numpy then leaves `array & traced` to this class

    def __init__(self, name: str, emit: Callable[..., Traced]) -> None:
        self.name, self.emit = name, emit

    def _operation(self, template: str, *others: Any) -> Traced:
        return self.emit(template, self, *others)

    __and__ = __rand__ = partialmethod(_operation, "{} & {}")
    __or__ = __ror__ = partialmethod(_operation, "{} | {}")
    __xor__ = __rxor__ = partialmethod(_operation, "{} ^ {}")
    __lshift__ = partialmethod(_operation, "{} << {}")
    __rshift__ = partialmethod(_operation, "{} >> {}")
    __invert__ = partialmethod(_operation, "~{}")
    __getitem__ = partialmethod(_operation, "{}[{}]")


def opaque(function: Function) -> Function:
    """It must see real arrays, so a trace holds one call of it."""

    @wraps(function)
    def called(*arguments: Any) -> Any:
        for each in arguments:
            if type(each) is Traced:
                return each.emit("{}(" + "{}, " * len(arguments) + ")", function, *arguments)
        return function(*arguments)

    return cast(Function, called)
