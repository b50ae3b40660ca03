"""`dsl learn`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...api.calls import learn as call
from ...api.calls.learn_log import learn_log
from ...api.calls.verify import VERDICT, verify
from ...core.environment import Environment
from ...core.stops import answered
from ...reports.summaries import summarise
from .. import outputs, targets
from ..options import (
    OUTPUT,
    as_flags,
    check_outputs,
    command_option,
    examples,
    json_option,
    mealy_option,
    missing_output_option,
    options_of,
    reply_option,
    seed_option,
)
from ..progress import Meter
from ..terminal import note, say_json, say_lines, warnings_as_notes

if TYPE_CHECKING:
    from ...engines.automata.model import Model
    from ...prove.verdict import Verdict

_LOGS = (".csv", ".tsv", ".txt", ".log", ".jsonl", ".ndjson", ".json", ".trace", ".abbadingo")
_FOR_LOGS = ("target", "out", "mealy", "seed", "timeout", "columns", "as_json")


@click.command(
    epilog=examples(
        "learn 'std.worlds.grid_world:GridWorld(rows = 4, cols = 4)'",
        "learn tcp.dot --reset --out tcp.json --out tcp.html",
        "learn sessions.csv --out device.json",
        "learn --command 'python device.py' --record device.trace --out device.json",
    )
)
@click.argument("target", required=False)
@command_option
@click.option(
    "-o",
    "--out",
    type=OUTPUT,
    multiple=True,
    help="Write the model: .json, .dsl, .dot, .jsonl, .svg or .html.",
)
@mealy_option
@click.option(
    "--verify/--no-verify",
    default=None,
    help="Then prove the model, or test it on a program. [default: prove a world or a DOT file]",
)
@options_of("learn")
@options_of("learn_log")
@click.option(
    "--from", "old", metavar="MODEL", help="Start from a saved model, a .dot file or a world."
)
@click.option("--record", type=OUTPUT, help="Write down each move and reading as it happens.")
@click.option(
    "--resume",
    "resume",
    flag_value="replay",
    default=None,
    help="Go on from the record. The box starts afresh; it is reset, or the moves are repeated.",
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
    verify: bool | None,
    columns: str | None,
    old: str | None,
    reply_timeout: float,
    missing_output: str | None,
    seed: int,
    as_json: bool,
    **options: Any,
) -> int:
    """Learn a model of a world, a DOT file or a program, or from a log.

    TARGET is FILE:WORLD, with arguments if it takes any, a machine in a .dot file, or a log: .csv,
    .jsonl, .trace, or Abbadingo's .txt.
    """
    record = options["record"]
    if options["resume"] and not record:
        raise click.UsageError("name the record to go on from, with --record FILE")
    outputs.check(out, outputs.MODEL_FORMATS, [target and targets.file_of(target), record])
    check_outputs([record])
    if target and Path(target).suffix.lower() in _LOGS:
        return _from_log(target, out, mealy, as_json, seed, options["timeout"], columns)
    if columns is not None:
        raise click.UsageError("--columns is for a log")
    with (
        targets.subject(target, command, reply_timeout, missing_output) as subject,
        Meter() as meter,
        warnings_as_notes(as_flags),
    ):
        box = subject.start(seed) if target else subject
        earlier = targets.model(old, missing_output) if old else None
        model = call.learn(box, seed, start_from=earlier, progress=meter, **options)
        meter.clear()
        model.note = as_flags(model.note)
        if not as_json:
            say_lines(summarise(call.MODEL, model).lines)
        if record and model.stop in ("budget", "interrupted"):
            note(f"to go on from {record}, run this again with --resume")
        sound, verdict = answered(model), None
        try:
            if sound and (bool(target) if verify is None else verify):
                verdict = _verified(model, box, seed, options["check"])
                sound = not verdict.refuted
        finally:  # a proof that is cut short must not cost the model
            lines, values, _ = summarise(call.MODEL, model)
            lines += str(verdict).splitlines() if verdict and not verdict.refuted else []
            outputs.write(out, model, target or str(command), lines, mealy=mealy, sound=sound)
    if as_json:
        judged = {"verdict": summarise(VERDICT, verdict).values} if verdict else {}
        say_json({"seed": seed} | values | judged)
    elif verdict:
        say_lines(str(verdict).splitlines())
    return int(not (sound and answered(verdict)))


def _from_log(
    path: str, out: tuple[str, ...], mealy: bool, as_json: bool, seed: int, *options: Any
) -> int:
    context = click.get_current_context()
    for each in context.command.params:
        given = context.get_parameter_source(str(each.name)) == ParameterSource.COMMANDLINE
        if given and each.name not in _FOR_LOGS:
            raise click.UsageError(f"{each.opts[0]} is for a box, and {path} is a log")
    with Meter() as meter:
        model = learn_log(path, seed, *options, progress=meter)
    lines, values, _ = summarise(call.MODEL, model)
    if as_json:
        say_json({"seed": seed} | values)
    else:
        say_lines(lines)
    outputs.write(out, model, path, lines, mealy=mealy, sound=answered(model))
    return int(not answered(model))


def _verified(model: Model, box: Environment, seed: int, check: int | None) -> Verdict:
    """A model that is refuted says so from then on, in its files too."""
    verdict = verify(model, box, check=check, seed=seed)
    if verdict.refuted:
        model.stop, model.note = "refuted", str(verdict)
    return verdict
