"""`dsl compare`."""

from dataclasses import asdict, replace
from typing import Any

import click

from ...reports.values import plain
from .. import targets
from ..options import examples, json_option, missing_output_option
from ..terminal import say_json, say_lines


@click.command(
    epilog=examples(
        "compare mosquitto.dot emqtt.dot", "compare learned.json tcp.dot --from anywhere"
    )
)
@click.argument("first")
@click.argument("second")
@click.option(
    "--from",
    "origin",
    type=click.Choice(["start", "here", "anywhere"]),
    help="Where runs begin: where a reset leads; where each model stands; or, for one of the "
    "two, in whichever state agrees best.",
)
@missing_output_option
@json_option
def compare(first: str, second: str, origin: Any, missing_output: str | None, as_json: bool) -> int:
    """Find the shortest run on which two models differ.

    Each is a .json file from `dsl learn`, or a .dot file. The exit status is 1 if they differ.
    Runs begin at the start if both have one; if not, anywhere; for two update graphs, here.
    """
    from ...engines.automata import compare as comparing

    models = [targets.model(path, missing_output) for path in (first, second)]
    starts = [getattr(model.machine, "start", None) is not None for model in models]
    roams = any(model.states is not None for model in models)
    origin = origin or ("start" if all(starts) else "anywhere" if roams else "here")
    if origin == "anywhere" and starts == [True, False]:  # the one with a start is the whole box
        flipped = comparing.compare(models[1], models[0], origin)
        difference = flipped and replace(flipped, first=flipped.second, second=flipped.first)
    else:
        difference = comparing.compare(models[0], models[1], origin)
    if as_json:
        say_json({"from": origin, "difference": difference and plain(asdict(difference))})
    else:
        verdict = f"they differ: {difference}" if difference else "they agree on every run"
        say_lines([f"{_ORIGINS[origin]}, {verdict}"])
    return int(difference is not None)


_ORIGINS = {
    "start": "from the start",
    "here": "from where each stands",
    "anywhere": "from the states that agree best",
}
