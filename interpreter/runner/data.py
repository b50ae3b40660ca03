"""Data files that experiments load, from the disk or as they were sent to a worker."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..check import ir
from ..check.builtins import beside
from ..core.errors import InputError

Data = Mapping[str, bytes]

LOADERS = {"load_dot": "..interop.dot.reading", "load_examples": "..interop.examples.reading"}


def load(call: ir.Host, arguments: Mapping[str, Any], sent: Data | None) -> Any:
    loader = getattr(import_module(LOADERS[call.name], __package__), call.name)
    options = dict(arguments)
    path = beside(call.span, options.pop("path"))
    if sent is None:
        return loader(path, **options)
    if str(path) not in sent:
        raise InputError(f"cannot read {path}: no such file, or not a readable one")
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(sent[str(path)])
        try:
            return loader(copy, **options)
        except InputError as failure:
            raise InputError(str(failure).replace(str(copy), str(path))) from None


def gather(experiment: ir.Experiment) -> dict[str, bytes]:
    """The files that it may load. The language builds no strings, so each name is a constant."""
    nodes = list(ir.walk(*experiment.body))
    constants = [node.value for node in nodes if isinstance(node, ir.Const)]
    names = set(_strings((*constants, *experiment.sweep.values())))
    calls = [node for node in nodes if isinstance(node, ir.Host) and node.name in LOADERS]
    paths = sorted({beside(call.span, name) for call in calls for name in names})
    return {str(path): content for path in paths if (content := _content(path)) is not None}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _strings(item)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
