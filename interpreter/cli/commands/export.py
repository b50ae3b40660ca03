"""`dsl export`."""

import click

from ...api.calls.learn import MODEL
from ...check.signatures import BOX
from ...core.stops import answered, why_unanswered
from ...reports.summaries import summarise
from .. import outputs, targets
from ..options import OUTPUT, examples, mealy_option, missing_output_option
from ..terminal import note


@click.command(epilog=examples("export radio.json radio.svg radio.dot", "export tcp.dot tcp.dsl"))
@click.argument("path", metavar="MODEL")
@click.argument("out", type=OUTPUT, nargs=-1, required=True, metavar="OUT...")
@click.option(
    "--check",
    type=click.IntRange(min=0),
    metavar="N",
    help="In a suite, moves beyond the transitions.",
)
@mealy_option
@missing_output_option
def export(
    path: str, out: tuple[str, ...], check: int | None, mealy: bool, missing_output: str | None
) -> None:
    """Write a model, a DOT file or a world as .dsl, tests (.jsonl), .dot, .svg or .html."""
    outputs.check(out, outputs.EXPORT_FORMATS, [targets.file_of(path)])
    model = targets.model(path, missing_output)
    if not answered(model):
        note(f"warning: this model is unfinished ({why_unanswered(model)}), so it may be wrong")
    lines = summarise(BOX if targets.is_dot(path) else MODEL, model).lines
    lines = lines if getattr(model, "moves", True) else []  # a declared world was not learned
    outputs.write(out, model, path, lines, mealy=mealy, check=check)
