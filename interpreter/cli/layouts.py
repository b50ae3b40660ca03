"""The options that say how a file of examples is laid out."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ..api.calls import declared
from . import targets
from .options import Command, options_of
from .terminal import note

if TYPE_CHECKING:
    from ..core.examples import Examples, Inputs
    from ..engines.induce.concept import Concept


def _shape(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([1-9]\d{0,5}) ?[x,] ?([1-9]\d{0,5})", text)
    if not match:
        raise click.BadParameter("write rows and columns, as in 6x7.")
    return int(match[1]), int(match[2])


def layout_options(command: Command) -> Command:
    shape = click.option(
        "--shape", metavar="ROWSxCOLS", callback=_shape, help="Of a board written flat."
    )
    return options_of("load_examples")(shape(command))


def reader(options: dict[str, Any]) -> Callable[[str, str], Examples]:
    """Takes its own options out of those given. Of a task, it reads the part that it is told."""
    from ..interop.examples.reading import read_examples
    from ..interop.examples.rows import Layout

    layout = {name: options.pop(name) for name in declared("load_examples").options}

    def read(target: str, part: str) -> Examples:
        is_program = targets.file_of(target).endswith(".dsl") or target.startswith("std.")
        return (
            targets.drawn(target)
            if is_program
            else read_examples(target, Layout(**layout, part=part))
        )

    return read


def warn_of_absent_symbols(concept: Concept, inputs: Inputs, file: str) -> None:
    """Boards written with X for x, or 1 for x, would get verdicts that mean nothing."""
    from ..core.columns import Maps
    from ..core.operators import MAP, Each

    held = {
        symbol for column in inputs.values() if isinstance(column, Maps) for symbol in column.planes
    }
    sought = {
        str(value)
        for part in concept.term.parts()
        if part.operator and part.sort != MAP  # one that makes a map may bring new symbols
        for value, domain in zip(part.parameters, part.operator.family, strict=True)
        if domain is Each.SYMBOL
    }
    for symbol in sorted(sought - held):
        note(f"warning: the concept looks for {symbol!r}, which no example in {file} holds")


def shown(label: Any) -> str:
    """A prediction. A grid takes a line for each row, and then an empty one."""
    from ..reports.values import written

    if not isinstance(label, list):
        return label if isinstance(label, str) else written(label)
    rows = [[".#"[cell] if isinstance(cell, bool) else str(cell) for cell in row] for row in label]
    gap = " " * any(len(cell) > 1 for row in rows for cell in row)
    return "".join(f"{gap.join(row)}\n" for row in rows)
