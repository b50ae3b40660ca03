"""`dsl verify`."""

import click

from ..check.signatures import VERDICT
from ..reports.summaries import summarise
from . import targets
from .options import (
    SECONDS,
    check_option,
    command_option,
    examples,
    json_option,
    missing_output_option,
    reply_option,
    seed_option,
)
from .terminal import say_json, say_lines


@click.command(
    epilog=examples(
        "verify radio.json std.worlds.car_radio", "verify device.json --command 'python device.py'"
    )
)
@click.argument("path", metavar="MODEL")
@click.argument("target", required=False)
@command_option
@click.option(
    "--timeout",
    type=SECONDS,
    metavar="SECONDS",
    help="[default: 20, or as long as it takes to test every transition]",
)
@check_option
@reply_option
@missing_output_option
@seed_option
@json_option
def verify(
    path: str,
    target: str | None,
    command: str | None,
    timeout: float | None,
    check: int | None,
    reply_timeout: float,
    missing_output: str | None,
    seed: int,
    as_json: bool,
) -> int:
    """Prove, refute or test a saved model.

    TARGET is FILE:WORLD or a .dot file. A program can only be tested. The exit status is 1 if
    the model is refuted, or if some of its transitions could not be tested.
    """
    from ..api import proofs
    from ..engines.automata.compare import placed

    machine = placed(targets.model(path, missing_output))
    with targets.subject(target, command, reply_timeout, missing_output) as subject:
        verdict = proofs.verify(machine, subject, timeout, check=check, anywhere=True, seed=seed)
    lines, values, _ = summarise(VERDICT, verdict)
    if as_json:
        say_json(values | {"account": str(verdict)})
    else:
        say_lines(lines)
    return int(verdict.refuted or verdict.inconclusive)
