"""What several commands share."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from ..check.signatures import CALLS
from ..check.types import Enum
from ..core.errors import InputError


class Amount(click.FloatRange):
    """A FloatRange that refuses `nan`, which passes every comparison with a bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


SECONDS = Amount(min=0, min_open=True)
SHARE = Amount(min=0, max=1, max_open=True)
COUNT = click.IntRange(min=1)
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True)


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
reply_option = click.option(
    "--reply-timeout",
    type=SECONDS,
    default=10,
    metavar="SECONDS",
    help="How long the program may take to answer. [default: 10]",
)
check_option = click.option(
    "--check",
    type=click.IntRange(min=0),
    metavar="N",
    help="Moves that the conformance check may spend; 0 is a short check.",
)


operators_option = click.option(
    "--operators", metavar="FILE:NAME", help="[default: std.operators:Induce2010]"
)
mealy_option = click.option(
    "--mealy", is_flag=True, help="In DOT, unfold an update graph into a Mealy machine."
)
missing_output_option = click.option(
    "--missing-output", metavar="TEXT", help="What a DOT file's missing transitions answer."
)


def choice_of(call: str, parameter: str) -> click.Choice[str]:
    """The words that the same parameter takes in an experiment."""
    words = CALLS[call].optional[parameter]
    assert isinstance(words, Enum)
    return click.Choice(words.members)


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those left out keep the defaults of the Python call."""
    return {name: value for name, value in options.items() if value is not None}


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
