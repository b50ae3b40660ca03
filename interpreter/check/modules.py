"""Whole files: imports, and each declaration in turn."""

import os
from pathlib import Path
from typing import NamedTuple

from .. import stdlib
from ..core.errors import InputError
from ..diagnostics.diagnostic import DslError, error, suggest
from ..diagnostics.source import Source
from ..syntax import tree
from . import (
    builtins,
    definitions,
    expressions,
    forms,
    ir,
    libraries,
    limits,
    loops,
    maps,
    statements,
    typenames,
    types,
    worlds,
)
from .scope import Broken, Checker, Drawn, Members, NamedType, Scope, WorldTemplate, check_depth

STDLIB = Path(stdlib.__file__).parent


class Module(NamedTuple):
    scope: Scope
    experiments: dict[str, ir.Experiment]


def standard_modules() -> list[str]:
    paths = (path.relative_to(STDLIB).with_suffix("") for path in STDLIB.rglob("*.dsl"))
    return sorted(".".join(["std", *path.parts]) for path in paths)


def standard_path(dotted: str) -> Path:
    """The file that `std.NAME` stands for."""
    return STDLIB.joinpath(*dotted.split(".")[1:]).with_suffix(".dsl")


def check(source: Source, checker: Checker) -> Module:
    """Raises DslError with every independent mistake."""
    module = _Loader(checker).module(source, whole=True)
    checker.raise_mistakes()
    return module


def _prelude(checker: Checker) -> Scope:
    scope = Scope(checker)
    scope.names.update({name: NamedType(type) for name, type in typenames.BUILT_IN.items()})
    scope.names.update(true=forms.TRUE, false=forms.FALSE, none=ir.Const(types.NONE, None))
    scope.names.update(_members_of(types.DIR))
    return scope


def _members_of(type: types.Type) -> dict[str, Members]:
    members = type.members if isinstance(type, types.Enum) else ()
    return {name: Members((ir.Const(type, i),)) for i, name in enumerate(members)}


class _Loader:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._prelude = _prelude(checker)
        self._loaded: dict[str, Scope] = {}
        self._loading: list[str] = []

    def module(self, source: Source, whole: bool) -> Module:
        """Of an imported file, worlds are checked when used, and experiments never run."""
        declarations = self._checker.parse(source)
        module = Module(self._prelude.inner(), {})
        scope = module.scope
        self._loading.append(os.path.realpath(source.name))
        definitions.hoist(declarations, scope)
        users = tree.Function | tree.World | tree.Experiment
        for node in sorted(declarations, key=lambda node: isinstance(node, users)):
            if whole or not isinstance(node, users):
                with definitions.checking(node, scope):
                    self._declaration(node, module)
        self._loaded[self._loading.pop()] = scope
        return module

    def _declaration(self, node: tree.Declaration, module: Module) -> None:
        scope = module.scope
        match node:
            case tree.Import():
                self._import(node, scope)
            case tree.World():
                worlds.instantiate(WorldTemplate(node, scope), {})
            case tree.Library():
                scope.declare(node.name, libraries.library(node, scope))
            case tree.Examples():
                scope.declare(node.name, _drawn(node, scope))
            case tree.Experiment():
                if node.name.text in module.experiments:
                    raise error(
                        f"there is already an experiment `{node.name.text}`", node.name.span
                    )
                module.experiments[node.name.text] = _experiment(node, scope)
            case _:
                definitions.define(node, scope)

    def _import(self, node: tree.Import, scope: Scope) -> None:
        try:
            exported = self._load(node.module).names
        except DslError:
            scope.names.update({name.text: Broken() for name in node.names})
            raise
        for name in node.names:
            with scope.recovering(name.span, name):
                entry = exported.get(name.text)
                if entry is None and any(isinstance(each, Broken) for each in exported.values()):
                    raise DslError  # the file's own mistake may be the cause
                if entry is None:
                    title = f"{node.module.span.text} has no `{name.text}`"
                    raise error(title, name.span, suggest(name.text, exported))
                scope.declare(name, entry)
                members = _members_of(entry.type) if isinstance(entry, NamedType) else {}
                for member, meaning in members.items():
                    scope.declare(name._replace(text=member), meaning)

    def _load(self, written: tree.Name | tree.Literal) -> Scope:
        path = _path_of(written)
        try:
            text = self._checker.read(path)
        except InputError as failure:
            raise error(str(failure), written.span) from None
        real = os.path.realpath(path)
        if real in self._loading:
            cycle = [*self._loading[self._loading.index(real) :], real]
            names = " -> ".join(Path(each).name for each in cycle)
            raise error(f"these files import each other: {names}", written.span)
        if len(self._loading) > limits.IMPORT_DEPTH:
            raise error(f"imports may be at most {limits.IMPORT_DEPTH} deep", written.span)
        return self._loaded.get(real) or self.module(Source(str(path), text), whole=False).scope


def _path_of(written: tree.Name | tree.Literal) -> Path:
    if isinstance(written, tree.Literal):
        return builtins.beside(written.span, str(written.value))
    known = standard_modules()
    if written.text not in known:
        own = f'a file of your own goes in quotes: `from "{written.text}.dsl"`'
        hint = suggest(written.text, known) if "." in written.text else own
        raise error(f"there is no module `{written.text}`", written.span, hint)
    return standard_path(written.text)


def _drawn(node: tree.Examples, scope: Scope) -> Drawn:
    grids = [expressions.constant(grid, maps.LEVEL, scope).value for _, grid in node.labelled]
    return Drawn(tuple(grids), tuple(label for label, _ in node.labelled))


def _experiment(node: tree.Experiment, outer: Scope) -> ir.Experiment:
    scope, sweep, runs = outer.inner("experiment"), {}, 1
    for name, written in node.sweep:
        values = outer.constant(loops.items(written, outer), written.span)
        if not values.value:
            raise error(f"`{name.text}` has no values, so nothing would run", written.span)
        var = scope.variable(name, forms.item_type(values.type), "a parameter")
        sweep[var] = tuple(values.value)
        runs *= len(values.value)
        if runs > limits.SWEEP_RUNS:
            raise error(f"a sweep may have at most {limits.SWEEP_RUNS:,} runs", node.name.span)
    body = statements.block(node.body, scope)
    check_depth(node.name.span, *body)
    return ir.Experiment(node.name.text, sweep, body, node.name.span)
