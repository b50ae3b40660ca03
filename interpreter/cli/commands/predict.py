"""`dsl predict`."""

from collections import Counter
from collections.abc import Hashable
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import click

from ...core.errors import InputError
from ...core.stops import answered
from ...engines.automata.protocol import MOST_STATES, UNKNOWN, Machine
from ...engines.automata.stochastic import Belief, foreseen
from ...reports.chances import chance_text
from ...reports.values import plain, written
from .. import targets
from ..moves import action_named
from ..options import examples, json_option, missing_output_option
from ..terminal import note, say_json, say_table

Chances = dict[Hashable, float]  # of each reading, the likeliest first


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
    if not answered(model):
        note(f"warning: this model is unfinished ({stop}), so it may be wrong")
    elif remark := getattr(model, "note", ""):
        note(remark)
    return int(not answered(model) or not known)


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
    beliefs = accumulate(actions, partial(_after, machine), initial={start or model.state: 1.0})
    steps = [
        _Step(a, _readings(machine, b)) for a, b in zip([None, *actions], beliefs, strict=True)
    ]
    if as_json:
        shown = [step.document(machine.deterministic) for step in steps]
        say_json({"stop": stop, "from": "start" if start else "here", "steps": shown})
    else:
        first = "(start)" if start else "(now)"
        rows = [[step.action or first, *map(_text, step.readings.values())] for step in steps]
        say_table(["action", *machine.sensors], rows)
    return not any(UNKNOWN in chances for step in steps for chances in step.readings.values())


class _Step(NamedTuple):
    action: str | None
    readings: dict[str, Chances]  # by sensor

    def document(self, certain: bool) -> dict[str, Any]:
        likeliest = {name: next(iter(chances)) for name, chances in self.readings.items()}
        every = {name: list(chances.items()) for name, chances in self.readings.items()}
        told = {"action": self.action, "sensors": plain(likeliest)}
        return told if certain else told | {"chances": plain(every)}


def _after(machine: Machine, belief: Belief, action: str) -> dict[Any, float]:
    """Where it may stand, whatever was seen on the way."""
    [after] = foreseen(machine.outcomes, lambda state: None, belief, action).values()
    if len(after) > MOST_STATES:
        raise InputError(f"chance leads to over {MOST_STATES:,} states; give fewer actions")
    return after


def _readings(machine: Machine, belief: Belief) -> dict[str, Chances]:
    found: dict[str, Any] = {name: Counter() for name in machine.sensors}
    for state, chance in belief.items():
        for name, value in zip(machine.sensors, machine.output(state), strict=True):
            found[name][value] += chance
    return {name: dict(chances.most_common()) for name, chances in found.items()}


def _text(chances: Chances) -> str:
    if len(chances) == 1:
        return written(*chances)
    return ", ".join(f"{written(value)}: {chance_text(each)}" for value, each in chances.items())
