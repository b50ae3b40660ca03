"""`dsl plan`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ...api.calls import plan as call
from ...core.budget import Budget
from ...core.errors import InputError
from ...reports.summaries import summarise
from ...reports.values import counted, plain, written
from .. import targets
from ..options import examples, json_option, missing_output_option, options_of, seed_option
from ..progress import Meter
from ..terminal import say_json, say_lines, say_table

if TYPE_CHECKING:
    from ...api.plans import Plan

_NO_START = (
    "the model has no start, so runs that it has left behind are not covered; "
    "learn it with --reset, or accept that with --here"
)


@click.command(
    epilog=examples(
        "plan std.worlds.sokoban",
        "plan radio.json --goal 'station == 3'",
        """plan mail.dot --never 'output == "354+250" and not once(output == "235")'""",
    )
)
@click.argument("target")
@click.option("--goal", multiple=True, metavar="EXPR", help="[default: the world's own]")
@click.option(
    "--never", multiple=True, metavar="EXPR", help="What must not happen; may be repeated."
)
@click.option(
    "--absent",
    multiple=True,
    metavar="READING",
    help="One that --never names and the model rightly lacks, so it is no misspelling.",
)
@click.option("--here", is_flag=True, help="Begin where the model was saved, not at its start.")
@options_of("plan")
@missing_output_option
@seed_option
@json_option
def plan(
    target: str,
    goal: tuple[str, ...],
    never: tuple[str, ...],
    absent: tuple[str, ...],
    here: bool,
    missing_output: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Find the fewest moves to a goal, or show that something never happens.

    TARGET is FILE:WORLD, a .json file from `dsl learn`, or a .dot file. With --never, the exit
    status is 0 only if every run was ruled out.
    """
    if len(goal) + bool(never) > 1:
        raise InputError("give one --goal, or else --never")
    subject = targets.world_or_model(target, missing_output)
    start = subject.machine.start if hasattr(subject, "machine") else True
    if hasattr(subject, "reset") and start and not here:
        subject.reset()
    if never:
        return _never(subject, never, absent, bool(start or here), as_json, options)
    with Meter() as meter:
        found = call.plan(subject, goal[0] if goal else None, progress=meter, **options)
    _tell(found, str(found), as_json)
    return int(found.stop != "found")


def _never(
    subject: Any,
    events: tuple[str, ...],
    absent: tuple[str, ...],
    covered: bool,
    as_json: bool,
    options: dict[str, Any],
) -> int:
    from ...api.safety import BY_INDUCTION, witness

    event = events[0] if len(events) == 1 else " or ".join(f"({each}\n)" for each in events)
    states, seconds = options["max_states"] or Budget.states, options["timeout"] or Budget.seconds
    with Meter() as meter:
        found = witness(subject, event, Budget(states=states, seconds=seconds), meter)
    slips = [slip for value, slip in found.unheard.items() if str(value) not in absent]
    if slips and found.actions is None:
        raise InputError("\n".join([*slips, "if it is rightly missing, name it with --absent"]))
    safe = found.stop == "impossible" and covered
    if found.actions is not None:
        reset = " after a reset" * (found.stop == "needs_reset")
        account = f"it can happen, in {counted(len(found.actions), 'move')}{reset}"
        account += f"; {found.note}" * bool(found.note)
    elif safe and found.note == BY_INDUCTION:
        account = f"it never happens; {found.note}"
    elif safe:
        account = f"it never happens, in any of the {counted(found.states, 'state')} within reach"
        account += "; this is so in the model" * hasattr(subject, "stop")
    else:
        account = f"not settled: {_NO_START if found.stop == 'impossible' else found}"
    _tell(found, account, as_json, safe=safe)
    return int(not safe)


def _tell(found: Plan, account: str, as_json: bool, **more: bool) -> None:
    steps = list(zip([None, *(found.actions or ())], found.frames, strict=False))
    if as_json:
        shown = [{"action": action, "sensors": plain(each)} for action, each in steps]
        say_json(summarise(call.PLAN, found).values | more | {"steps": shown, "account": account})
        return
    say_lines([account])
    if steps:
        rows = [[action or "(start)", *map(written, each.values())] for action, each in steps]
        say_table(["action", *found.frames[0]], rows)
