"""The grammar's LALR tables, kept between runs.

Lark's own cache is written in place and read unchecked, so two processes that start together could
leave a mix of their tables. Here the file appears in one step, and zlib's checksum guards it.
"""

import contextlib
import io
import sys
import zlib
from functools import cache
from pathlib import Path

import lark
from platformdirs import user_cache_path

from .. import grammar
from ..core.errors import InputError
from ..core.files import write_bytes


@cache
def tables() -> lark.Lark:
    text = Path(grammar.__file__).with_name("worlds.lark").read_bytes()
    versions = f"{lark.__version__}-{sys.implementation.cache_tag}-{zlib.crc32(text):08x}"
    file = user_cache_path("worldsdsl") / f"grammar-{versions}"
    try:
        return lark.Lark.load(io.BytesIO(zlib.decompress(file.read_bytes())))
    except (OSError, zlib.error):
        built = _build(text.decode())
    # It only saves time, so a read-only home is no obstacle.
    with contextlib.suppress(OSError, InputError):
        _keep(built, file)
    return built


def _build(text: str) -> lark.Lark:
    return lark.Lark(text, parser="lalr", lexer="basic", propagate_positions=True)


def _keep(built: lark.Lark, file: Path) -> None:
    saved = io.BytesIO()
    built.save(saved)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_bytes(file, zlib.compress(saved.getvalue()))
