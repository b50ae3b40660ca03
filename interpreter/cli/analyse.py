"""`dsl analyse`."""

from typing import Any

import click

from ..check.signatures import ANALYSIS
from ..reports.summaries import summarise
from . import targets
from .options import COUNT, SECONDS, examples, given, json_option
from .terminal import say_json, say_lines


@click.command(
    epilog=examples("analyse std.worlds.car_radio", "analyse 'lift.dsl:Lift(floors = 9)'")
)
@click.argument("target", metavar="FILE:WORLD")
@click.option("--max-states", type=COUNT, metavar="N", help="How many states to walk through.")
@click.option("--timeout", type=SECONDS, metavar="SECONDS", help="[default: 20]")
@json_option
def analyse(target: str, as_json: bool, **options: Any) -> int:
    """Give a world's states, diversity and faults, exactly.

    The exit status is 1 if some run breaks the world.
    """
    from ..api import proofs

    analysis = proofs.analyse(targets.world(target), **given(options))
    lines, values, _ = summarise(ANALYSIS, analysis)
    if as_json:
        say_json(values | {"account": str(analysis)})
    else:
        say_lines(lines)
    return int(analysis.broken_by is not None)
