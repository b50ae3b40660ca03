"""Examples as numpy arrays in an .npz file, with an entry for each along the first axis."""

import zipfile
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import InputError
from ...core.examples import Percept
from ...core.files import FilePath
from .rows import Layout, Row, drawn, folded, label_name

MAX_BYTES = 2**30


def read_npz(path: FilePath, layout: Layout) -> list[Row]:
    arrays = _arrays(path)
    label = label_name(list(arrays), layout, "the file")
    if label is None and not layout.labelled:
        labels = np.zeros(max((len(array) for array in arrays.values() if array.ndim), default=0))
    else:
        label = label or _only_vector(arrays)
        labels = arrays.pop(label)
    if labels.ndim == 0 or (labels.size != len(labels) and labels.ndim != 3):
        raise InputError(f"{label} has shape {labels.shape}; it should hold one label an example")
    for name, array in arrays.items():
        if array.shape[:1] != labels.shape[:1]:
            counted = f"{len(labels)} {'labels' if label else 'examples'}"
            raise InputError(f"{name} has shape {array.shape}, but there are {counted}")
    values = labels.reshape(-1) if labels.size == len(labels) else labels
    return [
        Row(f"example {number + 1}", _percept(arrays, number, layout), value)
        for number, value in enumerate(values.tolist())
    ]


def _arrays(path: FilePath) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError("its arrays take more than 1 GiB")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, MemoryError) as error:
        raise InputError(f"it is not an .npz file of numbers or strings ({error})") from None
    return {name: _decoded(name, a) if a.dtype.kind == "S" else a for name, a in arrays.items()}


def _decoded(name: str, array: NDArray[np.bytes_]) -> NDArray[np.str_]:
    try:
        return np.strings.decode(array, "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{name} holds bytes that are not UTF-8; save it as strings") from None


def _only_vector(arrays: dict[str, NDArray[Any]]) -> str:
    vectors = [name for name, array in arrays.items() if array.shape[1:] in ((), (1,))]
    if len(vectors) != 1:
        raise InputError(f"which of {list(arrays)} holds the labels? Name it with --label")
    return vectors[0]


def _percept(arrays: dict[str, NDArray[Any]], number: int, layout: Layout) -> Percept:
    place = f"example {number + 1}"
    entries = {name: array[number] for name, array in arrays.items()}
    if len(entries) != 1 or layout.sensors:
        return {name: e if e.ndim else e.item() for name, e in entries.items()}
    (entry,) = entries.values()
    if entry.ndim == 0:
        return drawn(str(entry), layout, place) if isinstance(entry, str) else entries
    holds_rows = entry.dtype.kind == "U" and np.strings.str_len(entry).max(initial=0) > 1
    return folded(entry.tolist(), layout, place) if entry.ndim == 1 and not holds_rows else entry
