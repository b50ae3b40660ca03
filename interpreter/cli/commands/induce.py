"""`dsl induce`."""

from typing import Any

import click

from ...api.calls import induce as call
from ...core.stops import answered
from ...reports.summaries import score, summarise
from .. import outputs, targets
from ..layouts import layout_options, reader, shown, warn_of_absent_symbols
from ..options import OUTPUT, examples, json_option, operators_option, options_of, seed_option
from ..progress import Meter
from ..terminal import note, say_json, say_lines


@click.command(
    epilog=examples(
        "induce train.jsonl --test test.jsonl",
        "induce boards.csv --label class --operators lines.dsl:Lines --out wins.json",
        "induce table.csv --sensors",
        "induce task.json --out task.html",
        "induce drawn.dsl:Touching --synonyms 3 --out touching.html",
    )
)
@click.argument("file", metavar="EXAMPLES")
@operators_option
@click.option("--test", metavar="EXAMPLES", help="Others, to measure the concept on.")
@click.option(
    "-o", "--out", type=OUTPUT, multiple=True, help="Write the concept: .json, .svg or .html."
)
@options_of("induce")
@layout_options
@seed_option
@json_option
def induce(
    file: str,
    operators: str | None,
    test: str | None,
    out: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> int:
    """Find a small concept that gives the labels of examples.

    EXAMPLES is a .jsonl, .json, .csv or .npz file, or FILE:NAME for grids drawn in a program.
    A label is a truth value, a class, a whole number or a grid.
    The exit status is 1 if nothing fits, or if the concept is unsure or approximate.
    """
    from ...core.examples import is_table
    from ...interop.examples.reading import questions_of

    outputs.check(out, outputs.CONCEPT_FORMATS, [file, test])
    read = reader(options)
    sets = {
        name: read(path, name)
        for name, path in [("train", file), ("test", test)]
        if path is not None
    }
    questions = [] if test else questions_of(file)
    if questions and all(row.label is not None for row in questions):
        sets["test"] = read(file, "test")
    table = targets.operators(operators) if operators else None
    train = sets["train"]
    options["hold_back"] |= test is None and is_table(train.inputs)
    with Meter() as meter:
        concept = call.induce(train, operators=table, progress=meter, **options)
    for warning in concept.warnings:
        note(f"warning: {warning}")
    if test is not None:
        warn_of_absent_symbols(concept, sets["test"].inputs, test)
    lines, values = call.account_of(concept), summarise(call.CONCEPT, concept).values
    values |= {
        "luck": concept.luck,
        "more_examples": concept.more_examples,
        "held_back": concept.held_back,
    }
    if options["synonyms"]:
        lines += [f"synonym: {text}" for text in concept.synonyms] or ["no synonym was found"]
    for name, each in sets.items():
        [line], values[name], _ = score(concept, each)
        lines.append(f"{name}: {line}")
    if questions:
        values["predictions"] = concept.predict([row.percept for row in questions])
        for number, label in enumerate(values["predictions"], 1):
            lines += [f"output for test {number}:", *shown(label).splitlines()]
    if as_json:
        say_json({"seed": options["seed"]} | values)
    else:
        say_lines(lines)
    arguments = {"examples": train, "test": sets.get("test")}
    outputs.write(out, concept, file, lines, arguments, sound=answered(concept))
    return 0 if concept.stop == "solved" else 1
