"""`dsl classify`."""

from typing import Any

import click

from ..reports.summaries import score
from ..reports.values import written
from . import targets
from .layouts import layout_options, reader
from .options import examples, json_option, operators_option
from .terminal import note, say, say_json


@click.command(epilog=examples("classify wins.json boards.csv --operators lines.dsl:Lines"))
@click.argument("saved", metavar="CONCEPT")
@click.argument("file", metavar="EXAMPLES")
@operators_option
@layout_options
@json_option
def classify(saved: str, file: str, operators: str | None, as_json: bool, **layout: Any) -> None:
    """Ask a saved concept about each example.

    Give the operators that the concept was learned with.
    """
    from ..experiments.concepts import load_concept

    concept = load_concept(saved, targets.operators(operators) if operators else None)
    labelled = reader(layout)(file)
    verdicts, ([line], values, _) = concept.predict(labelled), score(concept, labelled)
    if as_json:
        say_json(values | {"predictions": verdicts})
    else:
        say("\n".join(map(written, verdicts)))
        note(line)
