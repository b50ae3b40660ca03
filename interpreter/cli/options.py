"""What several commands share."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..api.calls import declared
from ..api.options import Option, seconds
from ..check.types import BOOL, FLOAT, INT, Enum, Type
from ..core.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])

_KINDS: dict[Type, type] = {INT: int, FLOAT: float, BOOL: bool}
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True)


def options_of(name: str) -> Callable[[Command], Command]:
    """The options of that call that have help. The command gets them under the call's names."""
    call = declared(name)

    def add(command: Command) -> Command:
        for name, option in reversed(call.options.items()):
            if option.help:
                command = _flag(name, option, call.python.parameters[name].default)(command)
        return command

    return add


def _flag(name: str, option: Option, default: Any) -> Callable[[Command], Command]:
    def check(ctx: click.Context, param: click.Parameter, value: Any) -> Any:
        return None if value is None else option.check(param.opts[0], value)

    kind = _KINDS.get(option.type, str)
    return click.option(
        option.flag or f"--{name.replace('_', '-')}",
        name,
        type=click.Choice(option.type.members) if isinstance(option.type, Enum) else kind,
        is_flag=kind is bool,
        default=default,
        show_default=bool(default),
        metavar=option.metavar,
        callback=check,
        help=option.help,
    )


def _noted(ctx: click.Context, param: click.Parameter, seed: int) -> int:
    """So that a failure can print its seed."""
    ctx.meta["seed"] = seed
    return seed


seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    callback=_noted,
    help="Settles all chance. [default: 0]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


command_option = click.option(
    "--command", metavar="PROGRAM", help="A program that speaks JSON lines."
)
reply_option = _flag("reply_timeout", seconds("How long the program may take to answer."), 10)

operators_option = click.option(
    "--operators", metavar="FILE:NAME", help="[default: the library that suits the examples]"
)
mealy_option = click.option(
    "--mealy", is_flag=True, help="In DOT, write a Mealy machine, whatever the model."
)
missing_output_option = options_of("load_dot")


def as_flags(text: str) -> str:
    """Advice that names the arguments of a Python call, worded for the command line."""
    text = re.sub(r"\buse_reset ?= ?[Ff]alse", "--no-reset", text)
    text = re.sub(r"\buse_reset( ?= ?[Tt]rue)?", "--reset", text)
    text = re.sub(r"\bcheck=", "--check ", text)
    return re.sub(r"\bmax_(moves|states)(=?)", lambda m: f"--max-{m[1]}{' ' * len(m[2])}", text)


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    """Before the work begins, so that none is lost."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in (path for path in outputs if path is not None):
        real = Path(os.path.realpath(path))
        if str(real) in taken:
            raise InputError(f"cannot write {path}: this command uses that file already")
        if obstacle := _obstacle(real):
            raise InputError(f"cannot write {path}: {obstacle}")
        taken.add(str(real))


def _obstacle(path: Path) -> str | None:
    try:
        if not path.parent.is_dir():
            return f"there is no folder {path.parent}"
        if not os.access(path.parent, os.W_OK):
            return "its folder is read-only"
        return "it is not an ordinary file" if path.exists() and not path.is_file() else None
    except OSError as failure:
        return failure.strerror


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  dsl {command}" for command in commands)
