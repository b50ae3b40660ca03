"""`dsl analyse`."""

from typing import Any

import click

from ...api.calls import analyse as call
from .. import outputs, targets
from ..options import examples, json_option, options_of
from ..progress import Meter


@click.command(
    epilog=examples("analyse std.worlds.car_radio", "analyse 'lift.dsl:Lift(floors = 9)'")
)
@click.argument("target", metavar="FILE:WORLD")
@options_of("analyse")
@json_option
def analyse(target: str, as_json: bool, **options: Any) -> int:
    """Give a world's states, diversity and faults, exactly.

    The exit status is 1 if some run breaks the world.
    """
    with Meter() as meter:
        analysis = call.analyse(targets.world(target), progress=meter, **options)
    outputs.tell(call.ANALYSIS, analysis, as_json)
    return int(analysis.broken_by is not None)
