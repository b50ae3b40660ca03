"""The kinds of option. Each is a type in the language, a check in Python, and perhaps a flag."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from ..check.signatures import CONDITION, OPERATORS
from ..check.types import BOOL, FLOAT, INT, Enum, Type
from ..core import arguments
from ..core.errors import InputError
from ..diagnostics.diagnostic import did_you_mean


class Option(NamedTuple):
    """One with `help` is offered by the call's command too, as `flag` or under its own name."""

    type: Type
    help: str = ""
    metavar: str | None = None
    check: Callable[[str, Any], Any] = lambda name, value: value  # gives the value to use
    flag: str = ""


def whole(least: int | None, help: str = "") -> Option:
    return Option(INT, help, "N", partial(arguments.whole, least=least))


def number(wanted: str, fits: Callable[[float], bool], help: str, metavar: str) -> Option:
    def check(name: str, value: object) -> float:
        if not (isinstance(value, Real) and fits(float(value))):
            raise InputError(f"{name} is {wanted}, not {value!r}")
        return float(value)

    return Option(FLOAT, help, metavar, check)


def seconds(help: str = "") -> Option:
    return number("a finite number of seconds above 0", lambda n: 0 < n < math.inf, help, "SECONDS")


def one_of(*words: str, help: str = "") -> Option:
    def check(name: str, value: object) -> object:
        if value not in words:
            hint = did_you_mean(str(value), words) or f"{name} is one of {', '.join(words)}"
            raise InputError(f"there is no {name} {value!r}; {hint}")
        return value

    return Option(Enum(words), help, check=check)


def switch(help: str = "", flag: str = "") -> Option:
    def check(name: str, value: object) -> bool:
        if value not in (True, False, None):  # "no" would count as true
            raise InputError(f"{name} is True or False, not {value!r}")
        return bool(value)

    return Option(BOOL, help, check=check, flag=flag)


SEED = whole(None)  # an experiment draws one that is left out
GOAL = Option(CONDITION)
LIBRARY = Option(OPERATORS)
