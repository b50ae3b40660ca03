"""`dsl verify`."""

from typing import Any

import click

from ...api.calls import verify as call
from .. import outputs, targets
from ..options import (
    command_option,
    examples,
    json_option,
    missing_output_option,
    options_of,
    reply_option,
    seed_option,
)
from ..progress import Meter


@click.command(
    epilog=examples(
        "verify radio.json std.worlds.car_radio", "verify device.json --command 'python device.py'"
    )
)
@click.argument("path", metavar="SPEC")
@click.argument("target", required=False)
@command_option
@options_of("verify")
@reply_option
@missing_output_option
@seed_option
@json_option
def verify(
    path: str,
    target: str | None,
    command: str | None,
    reply_timeout: float,
    missing_output: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Prove, refute or test a saved model, a .dot file or a declared world.

    TARGET is FILE:WORLD or a .dot file. A program can only be tested. The exit status is 1 if
    SPEC is refuted, or if some of its transitions could not be tested.
    """
    machine = targets.model(path, missing_output)
    with (
        targets.subject(target, command, reply_timeout, missing_output) as subject,
        Meter() as meter,
    ):
        verdict = call.verify(machine, subject, anywhere=True, progress=meter, **options)
    outputs.tell(call.VERDICT, verdict, as_json)
    return int(verdict.refuted or verdict.inconclusive)
