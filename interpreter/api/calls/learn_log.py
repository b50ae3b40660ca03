"""Learning a model from what was recorded."""

from __future__ import annotations

import os
import random
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from ...check.types import TEXT
from ...core.budget import Allowance, Budget, Progress, silent
from ...core.files import FilePath
from ..options import SEED, Option, seconds
from . import call
from .learn import MODEL

if TYPE_CHECKING:
    from ...engines.automata.model import Model

Session = Iterable[tuple[str, Hashable]]


@call(
    MODEL,
    {"path": TEXT},
    seed=SEED,
    timeout=seconds(),
    columns=Option(TEXT, "In a log, such as 'session=user, output=status'.", "PART=NAME,..."),
)
def learn_log(
    sessions: Iterable[Session] | Session | FilePath,
    seed: int = 0,
    timeout: float | None = None,
    columns: str | None = None,
    *,
    progress: Progress = silent,
) -> Model:
    """Learn a machine from sessions of (input, output) pairs, or from a file of them.

    Each session begins at the start. A file is CSV, JSON lines, Abbadingo or a `record` of `learn`.
    `columns` names the fields that hold the parts of a step, as in "session=user, output=status".
    The model answers UNKNOWN where the log is silent; see its `accuracy`, `thin` and `note`.
    """
    from ...engines.automata.merging import logs
    from ...interop.logs.fields import Columns
    from ...interop.logs.files import load_log
    from ...interop.logs.values import log_of

    named = Columns(columns or "")
    if isinstance(sessions, str | os.PathLike):
        log = load_log(sessions, named)
    else:
        log = log_of(sessions, named)
    allowance = Allowance(Budget(seconds=timeout or Budget.seconds), progress)
    return logs.learn_log(log, random.Random(seed), allowance)
