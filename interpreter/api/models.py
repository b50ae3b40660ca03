"""Learning a model of a black box."""

import random
import warnings
from functools import partial
from numbers import Real
from typing import Literal

from ..core.arguments import whole
from ..core.budget import Budget, Progress, silent
from ..core.environment import Environment, Resettable
from ..core.errors import InputError
from ..core.files import FilePath
from ..engines.automata import learn as engine
from ..engines.automata.model import Model
from ..runtime.box import Box


def learn(
    box: Environment,
    seed: int = 0,
    method: str = "auto",
    max_moves: int | None = None,
    use_reset: bool | None = None,
    *,
    check: int | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    tolerance: float = 0.01,
    progress: Progress = silent,
    record: FilePath | None = None,
    resume: Literal["replay", "continue"] | bool | None = None,
) -> Model:
    """Learn a model of any object with `actions`, `sensors`, `act` and `sense`.

    Learning ends after `max_moves` moves or `timeout` seconds at the latest; `model.stop` says
    how it ended. The default time limit leaves out the time that the box takes. `check` is the
    final check's allowance in moves; `max_states`, a known bound on the box's states, makes it look
    that far. `tolerance` is the chance of error that the 1987 methods allow themselves.
    `record` names a file that gets every observation, and `resume` goes on from that file.
    """
    if not callable(progress):
        raise InputError(f"progress is a function that takes a status, not {progress!r}")
    engine.check_request(box, method, bool(use_reset), max_states, tolerance)
    if use_reset is None and method in ("auto", "states"):
        _mention_reset(box)
    run = partial(
        engine.learn,
        method=method,
        budget=_budget(max_moves, timeout),
        rng=random.Random(whole("seed", seed)),
        progress=progress,
        use_reset=bool(use_reset),
        check=None if check is None else whole("check", check, least=0),
        max_states=None if max_states is None else whole("max_states", max_states, least=1),
        tolerance=tolerance,
    )
    if record is None:
        if resume:
            raise InputError("resume needs record, the file that the earlier run wrote")
        return run(box)
    from ..interop.traces import recording

    with recording.record(box, record, "replay" if resume is True else resume or None) as recorder:
        return run(recorder, trace=recorder.history)


def _mention_reset(box: Environment) -> None:
    """Every declared world has one, and is learned without it as a matter of course."""
    if isinstance(box, Resettable) and not isinstance(box, Box):
        advice = "Pass use_reset=True to learn all that it can do from its start"
        warnings.warn(f"the box has a reset, which is not being used. {advice}", stacklevel=3)


def _budget(max_moves: int | None, timeout: float | None) -> Budget:
    if timeout is not None and not (isinstance(timeout, Real) and timeout > 0):
        raise InputError(f"timeout is a number of seconds above 0, not {timeout!r}")
    moves = Budget.moves if max_moves is None else whole("max_moves", max_moves, least=0)
    return Budget(moves=moves, seconds=timeout or Budget.seconds, waits=timeout is not None)
