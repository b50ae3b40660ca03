"""Saving a model as a world."""

import re
from pathlib import Path

from ..check.typenames import BUILT_IN
from ..core.errors import InputError
from ..core.files import FilePath, write_text
from ..diagnostics.diagnostic import DslError
from ..engines.automata.compare import Standing
from ..interop.worlds.export import to_world
from .program import Program


def save_world(model: Standing, path: FilePath) -> None:
    """Write a `.dsl` file with one world, named after the file, that does what the model does."""
    words = re.findall("[A-Za-z0-9]+", Path(path).stem)
    name = "".join(word[0].upper() + word[1:] for word in words)
    name = name if name[:1].isalpha() and name not in BUILT_IN else f"Learned{name}"
    text = to_world(model, name)
    try:
        Program(path, {str(Path(path)): text}).world(name)
    except DslError as failure:
        cause = failure.diagnostics[0].title
        advice = "as DOT it can still be run, compared and verified"
        raise InputError(f"this model is past the limits of a program: {cause}; {advice}") from None
    write_text(path, text)
