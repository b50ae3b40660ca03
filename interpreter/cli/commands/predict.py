"""`dsl predict`."""

from typing import Any

import click

from ...core.errors import InputError
from ...engines.automata.graph import UNKNOWN
from ...reports.values import plain, written
from .. import targets
from ..moves import action_named
from ..options import examples, json_option, missing_output_option
from ..terminal import note, say_json, say_table


@click.command(
    epilog=examples(
        "predict radio.json left 'store(x)' right 'recall(x)'",
        "predict tcp.dot CONNECT",
        "predict tcp.dot --table",
    )
)
@click.argument("path", metavar="MODEL")
@click.argument("names", nargs=-1, metavar="[ACTION]...")
@click.option(
    "--reset/--here",
    default=None,
    help="Begin at the start, or where the model was saved. [default: the start, if it has one]",
)
@click.option("--table", is_flag=True, help="List every transition, and the way to each state.")
@missing_output_option
@json_option
def predict(
    path: str,
    names: tuple[str, ...],
    reset: bool | None,
    table: bool,
    missing_output: str | None,
    as_json: bool,
) -> int:
    """Ask a saved model what will be sensed after each action.

    MODEL is a .json file from `dsl learn`, or a machine in a .dot file.
    """
    model = targets.model(path, missing_output)
    stop = getattr(model, "stop", "converged")
    if table and (names or reset is not None):
        raise click.UsageError(
            "--table lists the whole model; give it no action, --reset or --here"
        )
    known = (
        _list(model, stop, as_json) if table else _step(model, path, names, reset, stop, as_json)
    )
    if stop != "converged":
        note(f"warning: this model is unfinished ({stop}), so it may be wrong")
    elif remark := getattr(model, "note", ""):
        note(remark)
    return int(stop != "converged" or not known)


def _list(model: Any, stop: str, as_json: bool) -> bool:
    from ...reports.listings import listing

    found = listing(model.machine, getattr(model, "names", ()))
    if as_json:
        say_json({"stop": stop} | found.document)
    else:
        say_table(found.header, found.rows)
    return bool(model.machine.complete)


def _step(
    model: Any, path: str, names: tuple[str, ...], reset: bool | None, stop: str, as_json: bool
) -> bool:
    """Whether the model knew every reading."""
    machine = model.machine
    actions = [action_named(name, machine.actions) for name in names]
    start = None if reset is False else machine.start
    if reset and start is None:
        raise InputError(f"{path} was not learned with a reset, so it has no start")
    states: list[Any] = [start or model.state]
    for action in actions:
        states.append(machine.step(states[-1], action))
    readings = [{name: machine.read(state, name) for name in machine.sensors} for state in states]
    steps = list(zip([None, *actions], readings, strict=True))
    if as_json:
        shown = [{"action": action, "sensors": plain(each)} for action, each in steps]
        say_json({"stop": stop, "from": "start" if start else "here", "steps": shown})
    else:
        first = "(start)" if start else "(now)"
        rows = [[action or first, *map(written, each.values())] for action, each in steps]
        say_table(["action", *machine.sensors], rows)
    return not any(UNKNOWN in each.values() for each in readings)
