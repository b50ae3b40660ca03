"""`dsl train`."""

from pathlib import Path
from typing import Any

import click

from ...api.calls import examine
from ...api.calls import train as call
from ...core.stops import answered
from ...reports.summaries import summarise
from .. import outputs, targets
from ..options import OUTPUT, examples, json_option, operators_option, options_of, seed_option
from ..progress import Meter
from ..terminal import note, say_json, say_lines


@click.command(
    epilog=examples(
        "train std.worlds.boxes --out learned.dsl",
        "train cave.dsl:Cave --taught 0 --examine 'cave.dsl:Cave(n = 9)'",
    )
)
@click.argument("target", metavar="FILE:WORLD")
@click.option("--goal", metavar="EXPR", help="What is rewarded. [default: the world's own]")
@operators_option
@click.option("--examine", "school", metavar="FILE:WORLD", help="Where to try it afterwards.")
@click.option(
    "-o", "--out", type=OUTPUT, multiple=True, help="Write the agent: .dsl, .svg or .html."
)
@options_of("train")
@seed_option
@json_option
def train(
    target: str,
    operators: str | None,
    school: str | None,
    out: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> int:
    """Let an agent learn a world's rules and its goal by acting in it.

    The exit status is 1 if a limit was met, or its note doubts what it learned.
    """
    files = [targets.file_of(each) for each in (target, operators, school) if each]
    outputs.check(out, (".dsl", ".svg", ".html"), files)
    world, other = targets.world(target), targets.world(school) if school else None
    table = targets.operators(operators) if operators else None
    with Meter() as meter:
        agent = call.train(world, operators=table, progress=meter, **options)
    lines, values, _ = summarise(call.AGENT, agent)
    sound = answered(agent) and not agent.note
    for path in out:
        if Path(path).suffix.lower() == ".dsl":
            agent.save(spare := outputs.spare(path, sound))
            note(f"wrote {spare}")
        else:
            outputs.write([path], agent, target, lines, sound=sound)
    if other and agent.stop != "interrupted":
        with Meter() as meter:
            exam = examine.examine(agent, other, seed=options["seed"], progress=meter)
        lines, values["exam"] = [*lines, str(exam)], summarise(examine.EXAM, exam).values
    if as_json:
        say_json({"seed": options["seed"]} | values | {"account": str(agent)})
    else:
        say_lines(lines)
    return int(not sound)
