"""`dsl induce`."""

import click

from ..reports.summaries import concept_summary, examples_summary, finished
from ..reports.values import counted, percent
from . import targets
from .options import SECONDS, examples, json_option, seed_option
from .progress import Meter
from .terminal import say_json, say_lines


@click.command(epilog=examples("induce train.jsonl --operators lines.dsl:Lines --test test.jsonl"))
@click.argument("file", metavar="EXAMPLES")
@click.option("--operators", metavar="FILE:NAME", help="[default: std.operators:Induce2010]")
@click.option("--test", metavar="FILE", help="Examples to measure the concept on.")
@click.option("--timeout", type=SECONDS, default=20, metavar="SECONDS", help="[default: 20]")
@seed_option
@json_option
def induce(
    file: str, operators: str | None, test: str | None, timeout: float, seed: int, as_json: bool
) -> int:
    """Find the smallest concept that tells the positive EXAMPLES from the others."""
    from ..experiments import concepts
    from ..interop.examples import load_examples

    sets = {name: load_examples(path) for name, path in [("train", file), ("test", test)] if path}
    table = targets.operators(operators) if operators else None
    train = sets["train"]
    with Meter() as meter:
        concept = concepts.induce(
            train.percepts, train.labels, table, timeout, seed=seed, progress=meter
        )
    lines, values, _ = concept_summary(concept)
    for name, each in sets.items():
        share = concept.accuracy(each)
        right = round(share * len(each))
        lines.append(
            f"{name}: {right:,} of {counted(len(each), 'example')} right, {percent(share)}"
        )
        values[name] = examples_summary(each).values | {"right": right, "accuracy": share}
    if as_json:
        say_json(values)
    else:
        say_lines(lines)
    return 0 if finished(concept) else 1
