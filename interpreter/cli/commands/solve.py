"""`dsl solve`."""

from typing import Any

import click

from ...api.calls import solve as call
from ...core.stops import answered
from .. import outputs, targets
from ..options import OUTPUT, examples, json_option, options_of
from ..progress import Meter
from ..terminal import say_lines


@click.command(
    epilog=examples(
        "solve std.worlds.frozen_lake --out policy.svg",
        "solve std.worlds.taxi --maximise reward",
        "solve mdp.dot --goal 'output == \"crash\"'",
    )
)
@click.argument("target")
@click.option("--goal", metavar="EXPR", help="[default: the world's own]")
@click.option("-o", "--out", type=OUTPUT, multiple=True, help="Draw the policy: .svg.")
@options_of("solve")
@json_option
def solve(target: str, out: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Find the best policy, and what it is worth.

    TARGET is FILE:WORLD, a saved model or a DOT file. A model begins at its start, if it has one.
    The exit status is 1 if a limit was met.
    """
    from ...engines.automata.model import Model
    from ...reports.policies import policy_lines

    outputs.check(out, [".svg"], [targets.file_of(target)])
    subject = targets.world_or_model(target, None)
    if isinstance(subject, Model) and subject.machine.start:
        subject.reset()
    with Meter() as meter:
        solution = call.solve(subject, progress=meter, **options)
    outputs.tell(call.SOLUTION, solution, as_json)
    if not as_json:
        say_lines(policy_lines(solution))
    outputs.write(out, solution, target, [], sound=answered(solution))
    return int(not answered(solution))
