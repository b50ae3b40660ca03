"""What `FILE:NAME` on the command line stands for."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..experiments.program import Program, load

if TYPE_CHECKING:
    from ..core.operators import OperatorTable

_NAMED = re.compile(r"(.+?):(\w+\s*(?:\(.*\))?)", re.DOTALL)


def _split(target: str) -> tuple[Program, str | None]:
    named = None if Path(target).is_file() else _NAMED.fullmatch(target)
    return (load(named[1]), named[2]) if named else (load(target), None)


def _only(names: list[str], noun: str, target: str) -> str:
    if not names:
        raise InputError(f"{target} declares no {noun}")
    if len(names) > 1:
        raise InputError(
            f"{target} has more than one {noun} ({', '.join(names)}); "
            f"name one, as in {target}:{names[-1]}"
        )
    return names[0]


def operators(target: str) -> OperatorTable:
    program, name = _split(target)
    return program.operators(name or _only(program.libraries, "operator library", target))
