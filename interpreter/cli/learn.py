"""`dsl learn`."""

from __future__ import annotations

from typing import Any

import click

from ..check.signatures import VERDICT
from ..core.environment import Environment
from ..reports.summaries import Summary, finished, model_summary, summarise
from . import outputs, targets
from .options import (
    COUNT,
    OUTPUT,
    SECONDS,
    Amount,
    check_outputs,
    choice_of,
    command_option,
    examples,
    given,
    json_option,
    mealy_option,
    missing_output_option,
    reply_option,
    seed_option,
)
from .progress import Meter
from .terminal import note, say_json, say_lines


@click.command(
    epilog=examples(
        "learn 'std.worlds.grid_world:GridWorld(rows = 4, cols = 4)' --verify",
        "learn tcp.dot --reset --out tcp.json --out tcp.html",
        "learn --command 'python device.py' --record device.trace --out device.json",
    )
)
@click.argument("target", required=False)
@command_option
@click.option(
    "-o", "--out", type=OUTPUT, multiple=True, help="Write the model: .json, .dot, .svg or .html."
)
@mealy_option
@click.option("--verify", is_flag=True, help="Then prove or test the model.")
@click.option("--method", type=choice_of("learn", "method"), help="[default: auto]")
@click.option("--reset", "use_reset", is_flag=True, help="Use the box's reset.")
@click.option("--max-moves", type=COUNT, metavar="N", help="[default: 2,000,000]")
@click.option("--timeout", type=SECONDS, metavar="SECONDS", help="[default: 300]")
@click.option("--max-states", type=COUNT, metavar="N", help="A known bound on the box's states.")
@click.option(
    "--tolerance",
    type=Amount(0, 1, min_open=True, max_open=True),
    metavar="CHANCE",
    help="Of error, for the paper's methods. [default: 0.01]",
)
@click.option("--record", type=OUTPUT, help="Write down each move and reading as it happens.")
@click.option(
    "--resume",
    "resume",
    flag_value="replay",
    default=None,
    help="Go on from the record. The box starts afresh; moves since its last reset are repeated.",
)
@click.option(
    "--continue",
    "resume",
    flag_value="continue",
    default=None,
    help="Go on from the record. The box still stands where the record ends.",
)
@reply_option
@missing_output_option
@seed_option
@json_option
def learn(
    target: str | None,
    command: str | None,
    out: tuple[str, ...],
    mealy: bool,
    verify: bool,
    reply_timeout: float,
    missing_output: str | None,
    seed: int,
    as_json: bool,
    **options: Any,
) -> int:
    """Learn a model of a world, a DOT file or a program.

    TARGET is FILE:WORLD, with arguments if it takes any, or a Mealy machine in a .dot file.
    """
    from ..experiments import models

    record = options["record"]
    if options["resume"] and not record:
        raise click.UsageError("name the record to go on from, with --record FILE")
    outputs.check(out, outputs.MODEL_FORMATS, [target and targets.file_of(target), record])
    check_outputs([record])
    with (
        targets.subject(target, command, reply_timeout, missing_output) as subject,
        Meter() as meter,
    ):
        box = subject.start(seed) if target else subject
        model = models.learn(box, seed, progress=meter, **given(options))
        meter.clear()
        lines, values, _ = model_summary(model)
        if not as_json:
            say_lines(lines)
        if record and model.stop in ("budget", "interrupted"):
            note(f"to go on from {record}, run this again with --resume")
        sound, verdict = finished(model), None
        try:
            if verify and sound:
                verdict = _verified(model, box, seed)
                sound = not verdict.values["refuted"]
        finally:  # a proof that is cut short must not cost the model
            outputs.write(out, model, target or str(command), lines, mealy=mealy, sound=sound)
    if as_json:
        say_json({"seed": seed} | values | ({"verdict": verdict.values} if verdict else {}))
    elif verdict:
        say_lines(verdict.lines)
    return int(not sound)


def _verified(model: Any, box: Environment, seed: int) -> Summary:
    from ..experiments.proofs import verify

    return summarise(VERDICT, verify(model, box, seed=seed))
