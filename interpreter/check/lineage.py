"""`extends`: the worlds that a world builds on, and the parameters that it inherits."""

from __future__ import annotations

from typing import NamedTuple

from ..diagnostics.diagnostic import error
from ..syntax import tree
from . import limits, naming
from .scope import Scope, WorldTemplate


class Parameter(NamedTuple):
    written: tree.Parameter
    home: Scope  # of the file that wrote it, in which its type and default are read


def layers(template: WorldTemplate) -> list[WorldTemplate]:
    """The world that extends no other comes first, and this one last."""
    found = [template]
    while name := found[0].declaration.base:
        base = found[0].scope.find(name.text)
        if base is None:
            raise naming.unknown(name, found[0].scope)
        if not isinstance(base, WorldTemplate):
            raise error(f"`{name.text}` is not a world", name.span)
        if any(base.declaration is each.declaration for each in found):
            raise error(f"`{name.text}` would extend itself", name.span)
        if len(found) > limits.IMPORT_DEPTH:
            raise error(f"`extends` may be at most {limits.IMPORT_DEPTH} deep", name.span)
        found.insert(0, base)
    return found


def parameters(template: WorldTemplate) -> list[Parameter]:
    """The inherited come first. One that is written again brings those written before it along."""
    merged: list[Parameter] = []
    for layer in layers(template):
        own = [Parameter(each, layer.scope) for each in layer.declaration.parameters]
        ends = {each.written.name.text: end for end, each in enumerate(own, 1)}
        inherited, merged, done = merged, [], 0
        for old in inherited:
            end = ends.get(old.written.name.text, 0)
            merged += own[done:end] if end else [old]
            done = max(done, end)
        merged += own[done:]
    return merged
