"""`dsl check`."""

import click

from ...api.program import Program
from ...diagnostics.diagnostic import Diagnostic, DslError
from ...reports.values import counted
from ..options import examples, json_option
from ..targets import load
from ..terminal import say, say_json, styled


@click.command(epilog=examples("check worlds.dsl", "check --json *.dsl"))
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
def check(files: tuple[str, ...], as_json: bool) -> None:
    """Parse and type-check programs, and run nothing."""
    mistakes: list[Diagnostic] = []
    for file in files:
        try:
            program = load(file)
        except DslError as failure:
            mistakes += failure.diagnostics
        else:
            if not as_json:
                say(styled(f"{file}: "), styled("ok", fg="green"), _contents(program))
    mistakes = list(dict.fromkeys(mistakes))  # two files may import the same faulty one
    if as_json:
        say_json({"errors": [_located(mistake) for mistake in mistakes]})
    if mistakes:
        raise DslError(*mistakes)


def _contents(program: Program) -> str:
    counts = [
        (len(program.worlds), "world", ""),
        (len(program.libraries), "operator library", "operator libraries"),
        (len(program.experiments), "experiment", ""),
    ]
    found = ", ".join(counted(*count) for count in counts if count[0])
    return f" ({found})" if found else ""


def _located(mistake: Diagnostic) -> dict[str, object]:
    span = mistake.span
    place = {"file": span.source.name, "line": span.line, "column": span.column}
    return place | {"message": mistake.title, "hint": mistake.hint}
