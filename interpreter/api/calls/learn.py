"""Learning a model of a black box."""

from __future__ import annotations

import random
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from ...check.signatures import BOX, WORLD, ending
from ...check.types import FLOAT, INT, TEXT, Optional
from ...core.budget import Budget, Progress, silent
from ...core.environment import Environment, Resettable
from ...core.errors import InputError
from ...core.files import FilePath
from ...core.stops import answered, why_unanswered
from ...reports.summaries import result
from ...reports.values import counted, listed
from ..options import SEED, Option, number, one_of, seconds, switch, whole
from . import call, in_experiment

if TYPE_CHECKING:
    from ...engines.automata.compare import Standing
    from ...engines.automata.model import Model
    from ..context import Context

MAX_MOVES = 5_000_000  # enough to learn and check a machine of 10,000 states
_SIZES = ["diversity", "states", "control_states", "registers"]
_WITH_RESET = ("auto", "states", "registers")
_MOST_TESTS_LISTED = 12
_UNUSED_RESET = (
    "the box has a reset, which is not being used. "
    "Pass use_reset=True to learn all that it can do from its start"
)
_STOPPED = (
    "The world ran `stop`, after which no move changes anything, so the model may hold only that "
    "ending. Learn it with use_reset=True."
)
_INERT = (
    "No move changed what the box shows, so its very first may have led into a trap. "
    "Learn it with use_reset=True."
)


def _lines(model: Model) -> list[str]:
    size = (
        counted(model.states or 0, "state")
        if model.diversity is None
        else f"diversity {model.diversity:,}"
    )
    if model.registers is not None:
        control = counted(model.control_states or 0, "control state")
        size = f"{control} with up to {counted(model.registers, 'register')}"
    resets = f", {counted(model.resets, 'reset')}" if model.resets else ""
    cost = f"{counted(model.moves, 'move')}{resets} and {counted(model.senses, 'sense')}"
    why = "" if answered(model) else f"; unfinished: {why_unanswered(model)}"
    lines = [f"{size}, from {cost}{why}", *model.note.splitlines()]
    if model.coverage:
        lines.append(f"the check, {model.check_moves:,} of those moves: {model.coverage}")
    tests = model.machine.tests if model.diversity else ()
    if 0 < len(tests) <= _MOST_TESTS_LISTED:
        lines.append(f"canonical tests: {listed(tests)}")
    return lines


MODEL = result(
    "Model",
    {
        **ending("converged", "trapped", "nondeterministic", "refuted", "finished", "exhausted"),
        "method": TEXT,
        **dict.fromkeys(_SIZES, Optional(INT)),
        **dict.fromkeys(
            ["moves", "check_moves", "resets", "senses", "experiments", "glitches"], INT
        ),
        **dict.fromkeys(["error", "accuracy", "thin"], Optional(FLOAT)),
    },
    figures=[*_SIZES, "moves", "check_moves", "senses"],
    lines=_lines,
    more=lambda model: {"note": model.note, "coverage": model.coverage},
)
CHECK = whole(0, "Moves that the conformance check may spend; 0 is a short check.")


@call(
    MODEL,
    {"world": (WORLD, BOX)},
    seed=SEED,
    method=one_of(
        "auto",
        "diversity",
        "states",
        "registers",
        "chance",
        "simple",
        "permutation",
        "many",
        help="The learner.",
    ),
    max_moves=whole(0, f"[default: {MAX_MOVES:,}]"),
    max_states=whole(1, "A known bound on the box's states."),
    use_reset=switch("Use the box's reset. [default: no]", "--reset/--no-reset"),
    timeout=seconds(f"[default: {Budget.seconds:g}]"),
    tolerance=number(
        "a chance between 0 and 1",
        lambda n: 0 < n < 1,
        "Of error, for the paper's methods; for chance, the distance to stop at.",
        "CHANCE",
    ),
    check=CHECK,
    start_from=Option(MODEL),
)
def learn(
    box: Any,
    seed: int = 0,
    method: str = "auto",
    max_moves: int | None = None,
    use_reset: bool | None = None,
    *,
    check: int | None = None,
    inputs: Iterable[Any] | None = None,
    start_from: Standing | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    tolerance: float | None = None,
    progress: Progress = silent,
    record: FilePath | None = None,
    resume: Literal["replay", "continue"] | bool | None = None,
) -> Model:
    """Learn a model of any object with `actions`, `sensors`, `act` and `sense`; or, given its
    `inputs`, of one with `step` and `reset`, or an AALpy SUL. `start_from` is an earlier model.

    Learning ends after `max_moves` moves or `timeout` seconds at the latest; `model.stop` says
    how it ended. The default time limit leaves out the time that the box takes. `check` is the
    final check's allowance in moves; `max_states`, a known bound on the box's states, makes it look
    that far. `tolerance` is the chance of error that the 1987 methods allow themselves (0.01),
    or the distance at which method "chance" stops.
    `record` names a file that gets every observation, and `resume` goes on from that file.
    """
    from ...engines.automata import learn as engine
    from ...engines.automata.compare import placed

    if resume and record is None:
        raise InputError("resume needs record, the file that the earlier run wrote")
    old = None if start_from is None else placed(start_from)
    with ExitStack() as stack:
        given, box = box, stack.enter_context(as_box(box, inputs))
        if use_reset is None and method in _WITH_RESET and isinstance(box, Resettable):
            use_reset = True if box is not given or (old and old.start) else None
        engine.check_request(box, method, bool(use_reset), max_states)
        if use_reset is None and method in _WITH_RESET and _has_own_reset(box):
            warnings.warn(_UNUSED_RESET, stacklevel=3)
        history = None
        if record is not None:
            from ...interop.traces import recording

            how = "replay" if resume is True else resume or None
            box = stack.enter_context(recording.record(box, record, how))
            history = box.history
        moves = MAX_MOVES if max_moves is None else max_moves
        budget = Budget(moves, seconds=timeout or Budget.seconds, waits=timeout is not None)
        if method == "chance":
            from ..chance import by_chance

            unused = {"check": check, "start_from": start_from}
            return by_chance(box, budget, seed, progress, use_reset, tolerance, history, unused)
        run = partial(
            engine.learn,
            box,
            method=method,
            rng=random.Random(seed),
            progress=progress,
            use_reset=bool(use_reset),
            check=check,
            max_states=max_states,
            tolerance=tolerance or 0.01,
            trace=history,
        )
        if old is None:
            model = run(budget=budget)
        else:
            from ..relearning import relearn

            by_states = method in ("auto", "states")
            model = relearn(run, old, box, budget, check, seed, by_states, bool(use_reset))
        if not model.resets and (note := _sign_of_trap(given, model, use_reset)):
            model.stop, model.limit, model.note = "trapped", None, note
        return model


@contextmanager
def as_box(system: Any, inputs: Iterable[Any] | None) -> Iterator[Any]:
    from ...interop.steps import StepBox, takes_steps

    if takes_steps(system) and not isinstance(system, type):
        with closing(StepBox(system, inputs)) as box:
            yield box
    else:
        yield system


def _has_own_reset(box: Environment) -> bool:
    """Every declared world has one, and is learned without it as a matter of course."""
    from ...runtime.box import Box

    return isinstance(box, Resettable) and not isinstance(box, Box)


def _sign_of_trap(box: Environment, model: Model, use_reset: bool | None) -> str:
    """What the readings alone cannot show. A world or a file can be verified instead."""
    from ...interop.dot.reading import DotBox
    from ...runtime.box import Box

    if isinstance(box, Box) and box.stopped and model.stop in ("converged", "budget", "trapped"):
        return _STOPPED
    inert = model.stop == "converged" and 1 in (model.states, model.diversity)
    unused = use_reset is None and isinstance(box, Resettable) and not isinstance(box, Box | DotBox)
    return _INERT if inert and unused and len(model.machine.readings) == 1 else ""


@in_experiment(learn)
def _(context: Context, world: Any, seed: int, **options: Any) -> Model:
    box = world.start(seed)
    model = learn(box, seed, **options)
    context.learned.append((model, box))
    return model
