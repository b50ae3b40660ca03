"""What a word on the command line stands for: `FILE:NAME`, a DOT file or a saved model."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..api import program
from ..api.program import Program
from ..check.scope import Drawn
from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest

if TYPE_CHECKING:
    from ..api.world import World
    from ..core.examples import Examples
    from ..core.operators import OperatorTable
    from ..engines.automata.model import Model
    from ..interop.dot.reading import DotMachine

_NAMED = re.compile(r"(.+?):(\w+\s*(?:\(.*)?)", re.DOTALL)


def load(file: str) -> Program:
    if is_dot(file) or Path(file).suffix.lower() in (".json", ".jsonl", ".csv"):
        hint = "`dsl export` writes a model as one"
        raise InputError(f"{file} is given where a .dsl program belongs; {hint}")
    return program.load(file)


def file_of(target: str) -> str:
    return _split(target)[0]


def _split(target: str) -> tuple[str, str | None]:
    named = None if os.path.lexists(target) else _NAMED.fullmatch(target)
    return (named[1], named[2]) if named else (target, None)


def _only(loaded: Program, names: list[str], noun: str, target: str) -> str:
    """What a file declares goes before what it imports."""
    names = [name for name in names if name in loaded.scope.declarations] or names
    if not names:
        raise InputError(f"{target} declares no {noun}")
    if len(names) > 1:
        raise InputError(
            f"{target} has more than one {noun} ({', '.join(names)}); "
            f"name one, as in {target}:{names[-1]}"
        )
    return names[0]


def operators(target: str) -> OperatorTable:
    file, name = _split(target)
    loaded = load(file)
    return loaded.operators(name or _only(loaded, loaded.libraries, "operator library", file))


def world(target: str) -> World:
    from ..api.world_text import world_from

    file, written = _split(target)
    loaded = load(file)
    return world_from(loaded, written or _only(loaded, loaded.worlds, "world", file))


def drawn(target: str) -> Examples:
    from ..core.examples import Examples

    file, name = _split(target)
    loaded = load(file)
    sets = {n: each for n, each in loaded.scope.names.items() if isinstance(each, Drawn)}
    name = name or _only(loaded, list(sets), "set of examples", file)
    if name not in sets:
        raise InputError(f"{file} has no examples `{name}`; {suggest(name, sets)}")
    return Examples.of(sets[name].grids, sets[name].labels)


def is_dot(target: str) -> bool:
    return Path(target).suffix.lower() in (".dot", ".gv")


def model(path: str, missing_output: str | None = None) -> Model | DotMachine:
    """A saved model, a DOT file, or a declared world with its states listed."""
    from ..engines.automata.saved import load_model
    from ..interop.dot.reading import load_dot

    file = file_of(path)
    if file.lower().endswith(".dsl") or (file.startswith("std.") and not Path(file).exists()):
        from ..api.specifications import machine_of
        from ..engines.automata.model import Model

        return Model(machine_of(world(path)), "finished", "states", 0, 0)
    return load_dot(path, missing_output=missing_output) if is_dot(path) else load_model(path)


def world_or_model(target: str, missing_output: str | None) -> World | Model | DotMachine:
    is_model = is_dot(target) or Path(target).suffix.lower() == ".json"
    return model(target, missing_output) if is_model else world(target)


@contextmanager
def subject(
    target: str | None, command: str | None, reply_timeout: float, missing_output: str | None
) -> Iterator[Any]:
    """A world, a DOT machine or a running program."""
    if (target is None) == (command is None):
        raise InputError("give one of FILE:WORLD, a .dot file and --command PROGRAM")
    if command is None:
        yield model(str(target), missing_output) if is_dot(str(target)) else world(str(target))
        return
    from ..interop.programs.process import ProcessBox

    with ProcessBox(command, reply_timeout) as box:
        yield box
