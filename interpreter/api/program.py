"""A checked file: its worlds, operator libraries and experiments."""

from __future__ import annotations

import contextlib
import copy
import os
import warnings
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..check import limits, modules
from ..check.scope import Checker, Operators, WorldTemplate, key
from ..compile import constants
from ..core.errors import InputError
from ..core.files import FilePath, read_foreign_text, read_text
from ..diagnostics.diagnostic import excerpt, suggest
from ..diagnostics.source import Source
from . import calls as calls  # tells the checker of them

if TYPE_CHECKING:
    from ..check import ir
    from ..core.operators import OperatorTable
    from .world import World

Declared = TypeVar("Declared", WorldTemplate, Operators)

LIBRARIES: dict[OperatorTable, ir.Library] = {}  # so that a saved agent can import its operators


class Program:
    """`files` holds the text of all that it has read, and can stand in for the disk elsewhere."""

    def __init__(self, path: FilePath, files: Mapping[str, str] | None = None) -> None:
        self.path = Path(path)
        self.files = dict(files or {})
        source = Source(str(self.path), self.read(self.path))
        self.scope, self.experiments = modules.check(source, Checker(constants.evaluate, self.read))
        for title, span, _ in self.scope.checker.doubts:
            warnings.warn(f"{span}: {title}\n{excerpt(span)}", stacklevel=3)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (str(self.path), tuple(self.files.items()))

    def read(self, path: Path) -> str:
        if str(path) not in self.files:
            self.files[str(path)] = key(text_of(path))
        return self.files[str(path)]

    @property
    def worlds(self) -> list[str]:
        return list(self._declared(WorldTemplate))

    @property
    def libraries(self) -> list[str]:
        return list(self._declared(Operators))

    def world(self, name: str, /, **arguments: Any) -> World:
        """A member is given by its name, a cell as (row, col), a Map as text or as its rows."""
        from .world import make_world

        world = make_world(self._find(name, WorldTemplate, "world"), arguments)
        world.recipe = partial(self.world, name, **copy.deepcopy(arguments))
        return world

    def operators(self, name: str) -> OperatorTable:
        return table_of(self._find(name, Operators, "operator library").library)

    def _declared(self, kind: type[Declared]) -> dict[str, Declared]:
        return {name: entry for name, entry in self.scope.names.items() if isinstance(entry, kind)}

    def _find(self, name: str, kind: type[Declared], noun: str) -> Declared:
        declared = self._declared(kind)
        if key(name) not in declared:
            raise InputError(f"{self.path} has no {noun} `{name}`; {suggest(name, declared)}")
        return declared[key(name)]


@lru_cache(maxsize=16)
def _unpickled(path: str, files: tuple[tuple[str, str], ...]) -> Program:
    return Program(path, dict(files))


def text_of(path: Path) -> str:
    if "\0" in str(path):
        raise InputError("a path cannot hold the character U+0000")
    with contextlib.suppress(OSError):  # reading names the cause
        if path.is_char_device() or path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path} is not a file of at most {limits.FILE_BYTES:,} bytes")
    return read_text(path) if path.suffix == ".dsl" else read_foreign_text(path)


def load(path: FilePath) -> Program:
    """Reads and checks a `.dsl` file, or a standard module such as "std.operators"."""
    name, known = str(path), modules.standard_modules()
    if name.startswith("std.") and name not in known and not os.path.lexists(name):
        raise InputError(f"there is no module `{name}`; {suggest(name, known)}")
    return _standard(path) if path in known else Program(path)


@cache
def _standard(name: str) -> Program:
    return Program(modules.standard_path(name))


@cache
def table_of(library: ir.Library) -> OperatorTable:
    from ..compile import simplify
    from ..compile.batched.operators import operator_table

    table = operator_table(simplify.library(library))
    LIBRARIES[table] = library
    return table
