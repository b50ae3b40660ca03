"""Data files that experiments load, from the disk or as they were sent to a worker."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..check import ir
from ..check.builtins import beside
from ..check.signatures import CALLS
from ..core.errors import InputError

Data = Mapping[str, bytes]


def loads(node: ir.Host) -> bool:
    """A call's `path` names a file that it reads."""
    return node.name in CALLS and "path" in node.keywords


def load(
    run: Callable[..., Any], call: ir.Host, arguments: dict[str, Any], sent: Data | None
) -> Any:
    path = beside(call.span, arguments["path"])
    if sent is None:
        return run(arguments | {"path": path})
    if str(path) not in sent:
        raise InputError(f"cannot read {path}: no such file, or not a readable one")
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(sent[str(path)])
        try:
            return run(arguments | {"path": copy})
        except InputError as failure:
            raise InputError(str(failure).replace(str(copy), str(path))) from None


def gather(experiment: ir.Experiment) -> dict[str, bytes]:
    """The files that it may load. The language builds no strings, so each name is a constant."""
    nodes = list(ir.walk(*experiment.body))
    constants = [node.value for node in nodes if isinstance(node, ir.Const)]
    names = set(_strings((*constants, *experiment.sweep.values())))
    calls = [node for node in nodes if isinstance(node, ir.Host) and loads(node)]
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
