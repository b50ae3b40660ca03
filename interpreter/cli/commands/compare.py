"""`dsl compare`."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...api.calls.compare import compared
from ...reports.values import plain
from .. import outputs, targets
from ..options import OUTPUT, examples, json_option, missing_output_option, options_of
from ..terminal import say_json, say_lines, say_table

if TYPE_CHECKING:
    from ...engines.automata.comparison import Comparison


@click.command(
    epilog=examples(
        "compare mosquitto.dot emqtt.dot --all --out diff.html",
        "compare learned.json tcp.dot --from anywhere",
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
@options_of("compare")
@click.option("-o", "--out", type=OUTPUT, multiple=True, help="Draw the runs, as .html or .svg.")
@missing_output_option
@json_option
def compare(
    first: str,
    second: str,
    out: tuple[str, ...],
    missing_output: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Find the shortest run on which two models differ, or every way in which they do.

    Each is a saved model, a .dot file or FILE:WORLD. The exit status is 1 if they differ.
    Runs begin at the start if both have one; if not, anywhere; for two update graphs, here.
    """
    outputs.check(out, (".html", ".svg"), [first, second])
    models = [targets.model(path, missing_output) for path in (first, second)]
    found = compared(models[0], models[1], **options)
    names = [Path(path).name for path in (first, second)]
    found = replace(found, names=names if names[0] != names[1] else [first, second])
    listed = [plain(asdict(each)) for each in found]
    if as_json:
        more = {"differences": listed, "unshared": found.unshared, "limit": found.limit}
        more = more if found.every else {}
        apart = {} if found.distance is None else {"distance": float(found.distance)}
        say_json({"from": found.origin, "difference": listed[0] if listed else None} | more | apart)
    else:
        say_lines([found.headline])
        if listed and found.every:
            _table(found)
    outputs.write(out, found, " and ".join(found.names), [found.headline])
    return int(not found.same)


def _table(found: Comparison) -> None:
    from ...reports.differences import told_apart

    several = len(found.pair.one.sensors) > 1
    rows = []
    for action, group in found.groups.items():
        for number, each in enumerate(group):
            move = "" if number else action or "(start)"
            run = " ".join(each.actions)
            rows.append([move, *[each.sensor] * several, *told_apart(each.first, each.second), run])
    say_table(["move", *["sensor"] * several, *found.names, "shortest run"], rows)
