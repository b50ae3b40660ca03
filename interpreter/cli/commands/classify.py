"""`dsl classify`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ...core.errors import InputError
from ...reports.summaries import score
from .. import targets
from ..layouts import layout_options, reader, shown, warn_of_absent_symbols
from ..options import examples, json_option, operators_option
from ..terminal import note, say, say_json

if TYPE_CHECKING:
    from ...core.examples import Examples


@click.command(
    epilog=examples(
        "classify wins.json boards.csv --operators lines.dsl:Lines",
        "classify wins.json new.csv --unlabelled",
    )
)
@click.argument("saved", metavar="CONCEPT")
@click.argument("file", metavar="EXAMPLES")
@operators_option
@click.option("--unlabelled", is_flag=True, help="The file has no labels, so give no score.")
@layout_options
@json_option
def classify(
    saved: str, file: str, operators: str | None, unlabelled: bool, as_json: bool, **layout: Any
) -> None:
    """Ask a saved concept about each example.

    Give the operators that the concept was learned with, unless they are standard.
    """
    from ...api.concepts import load_concept
    from ...core.examples import read_inputs
    from ...interop.examples.reading import load_unlabelled

    concept = load_concept(saved, targets.operators(operators) if operators else None)
    layout["sensors"] |= concept.reads_sensors
    if unlabelled:
        percepts = load_unlabelled(file, layout["label"], layout["shape"], layout["sensors"])
        inputs, line, values = read_inputs(percepts), None, {"size": len(percepts)}
    else:
        labelled = _labelled(file, layout)
        inputs, ([line], values, _) = labelled.inputs, score(concept, labelled)
    verdicts = concept.answers(inputs)
    warn_of_absent_symbols(concept, inputs, file)
    if as_json:
        say_json({"right": None, "accuracy": None} | values | {"predictions": verdicts})
    else:
        say("\n".join(map(shown, verdicts)))
        if line:
            note(line)


def _labelled(file: str, layout: dict[str, Any]) -> Examples:
    try:
        return reader(layout)(file, "test")
    except InputError as error:
        raise InputError(f"{error}\n  hint: for a file with no labels, give --unlabelled") from None
