"""What several commands share."""

import math
from typing import Any

import click


class Amount(click.FloatRange):
    """A FloatRange that refuses `nan`, which passes every comparison with a bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


SECONDS = Amount(min=0, min_open=True)
COUNT = click.IntRange(min=1)

seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Settles all chance. [default: 0]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  dsl {command}" for command in commands)
