"""The calls that Python, experiments and commands share: each in the file of its name.

A file declares its call with `@call`, and its result with `result`. The rest is derived: the
checks on Python's arguments, the signature that the checker sees, and the command's options.
Checking a program loads the files of the calls that it makes, so they import engines, numpy
and `World` only inside their functions.
"""

from __future__ import annotations

import functools
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from ...check.signatures import CALLS, Parameters, Signature
from ...check.types import Type
from ...core.errors import InputError
from ..options import Option

if TYPE_CHECKING:
    from ..context import Context

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class Call:
    signature: Signature
    options: dict[str, Option]
    python: inspect.Signature  # which holds the defaults
    in_experiment: Callable[..., Any]

    def check(self, name: str, value: Any) -> Any:
        if name == "progress" and not callable(value):
            raise InputError(f"progress is a function that takes a status, not {value!r}")
        if name not in self.options or value is self.python.parameters[name].default:
            return value
        return self.options[name].check(name, value)

    def run(self, context: Context, arguments: dict[str, Any]) -> Any:
        options = dict(arguments)
        subjects = [options.pop(name) for name in self.signature.required]
        if "seed" in self.options and "seed" not in options:
            options["seed"] = context.seed()
        if "progress" in self.python.parameters:
            options["progress"] = context.progress
        first = [context] if "context" in inspect.signature(self.in_experiment).parameters else []
        return self.in_experiment(*first, *subjects, **options)


_DECLARED: dict[str, Call] = {}


def declared(name: str) -> Call:
    import_module(f".{name}", __name__)
    return _DECLARED[name]


def call(
    result: Type, required: Parameters, /, **options: Option
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """The language takes `required`, which the function gets by position, and then the options.

    An option is the function's parameter of that name. It may be None if its default is.
    """

    def declare(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            bound = python.bind(*args, **kwargs)
            bound.arguments = {name: made.check(name, it) for name, it in bound.arguments.items()}
            return function(*bound.args, **bound.kwargs)

        python = inspect.signature(function)
        assert options.keys() <= python.parameters.keys(), "each option must be a parameter"
        signature = Signature(result, required, {name: it.type for name, it in options.items()})
        made = Call(signature, options, python, checked)
        _DECLARED[function.__name__] = made
        return checked

    return declare


def in_experiment(function: Callable[..., R]) -> Callable[[Callable[..., R]], None]:
    """What an experiment runs in place of that call, given the run's `context` first."""
    return functools.partial(setattr, _DECLARED[function.__name__], "in_experiment")


def _signature(name: str) -> Signature:
    return declared(name).signature


for _file in pkgutil.iter_modules(__path__):
    CALLS[_file.name] = functools.partial(_signature, _file.name)
