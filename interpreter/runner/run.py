"""Running one experiment with one combination of its sweep's values."""

import functools
import itertools
import random
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..api.calls import declared
from ..api.context import Context
from ..api.program import Program, table_of
from ..api.world import Condition, make_world
from ..check import ir, types, values
from ..check.experiment_calls import Quote
from ..check.scope import key
from ..compile.scalar import Function
from ..core.budget import Progress, silent
from ..core.errors import InputError
from ..diagnostics.diagnostic import error, suggest
from ..reports.summaries import summarise
from . import data
from .events import Event, Expectation, Result, Show, Shown, StopRead


class Job(NamedTuple):
    """Plain data, so that it can be sent to another process."""

    experiment: str
    parameters: dict[str, Any]
    seed: int


def jobs(program: Program, names: list[str], seed: int = 0) -> Iterator[Job]:
    """The runs of the named experiments, or of all of them."""
    for name in names:
        if key(name) not in program.experiments:
            hint = suggest(name, program.experiments)
            raise InputError(f"{program.path} has no experiment `{name}`; {hint}")
    return (
        Job(name, dict(zip([var.name for var in sweep], combination, strict=True)), seed)
        for name in dict.fromkeys(map(key, names or program.experiments))
        for sweep in [program.experiments[name].sweep]
        for combination in itertools.product(
            *(map(values.decoder(var.type), axis) for var, axis in sweep.items())
        )
    )


def run(
    program: Program,
    job: Job,
    listener: Callable[[Event], None],
    progress: Progress = silent,
    sent: data.Data | None = None,
) -> None:
    """A false `expect` does not end the run. Raises DslError or RunError if it cannot go on."""
    experiment = program.experiments[job.experiment]
    program.scope.checker.renew()  # earlier runs do not count against this one's limit
    function = Function("host", "parameters", doing=f"in the experiment `{job.experiment}`")
    function.line(f"{function.packed(list(experiment.sweep))} = parameters")
    function.block(experiment.body)
    parameters = [values.encode(var.type, job.parameters[var.name]) for var in experiment.sweep]
    # A string seeds the same way in every process.
    context = Context(random.Random(repr(job)), progress)
    host = _Host(context, listener, sent)
    function.compile()(lambda node: functools.partial(host.call, node), parameters)


class _Host:
    def __init__(
        self, context: Context, listener: Callable[[Event], None], sent: data.Data | None
    ) -> None:
        self._sent = sent
        self._context = context
        self._listener = listener

    def call(self, node: ir.Host, *held: Any) -> Any:
        try:
            return self._dispatch(node, held)
        except InputError as failure:
            raise error(str(failure), node.span) from None

    def _dispatch(self, node: ir.Host, held: tuple[Any, ...]) -> Any:
        given = list(zip(node.keywords, node.args, held, strict=True))
        arguments = {name: values.decoder(arg.type)(value) for name, arg, value in given}
        match node.name:
            case "expect" | "show":
                shown = tuple(_shown(name, arg.type, value) for name, arg, value in given)
                if node.name == "expect":
                    self._listener(Expectation(node.span, shown[0].value, shown[1:]))
                else:
                    self._listener(Show(node.span, shown))
                return True
            case "field":
                if node.detail == "stop":
                    self._listener(StopRead(held[0]))
                return values.encode(node.type, _field(held[0], node.detail))
            case "world":
                return make_world(node.detail, arguments)
            case "operators":
                return table_of(node.detail)
            case "drawn":
                from ..core.examples import Examples

                return Examples.of(node.detail.grids, node.detail.labels)
            case "quote":
                assert isinstance(node.detail, Quote)
                return Condition(node.detail, {n: ir.Const(arg.type, v) for n, arg, v in given})
        return self._engine(node, arguments)

    def _engine(self, node: ir.Host, arguments: dict[str, Any]) -> Any:
        started = time.perf_counter()
        run = functools.partial(declared(node.name).run, self._context)
        value = data.load(run, node, arguments, self._sent) if data.loads(node) else run(arguments)
        self._listener(
            Result(node.name, node.span, arguments, value, time.perf_counter() - started)
        )
        if getattr(value, "stop", None) == "interrupted":
            raise KeyboardInterrupt
        return values.encode(node.type, value)


def _shown(source: str, type: types.Type, value: Any) -> Shown:
    if isinstance(type, types.Record):
        text = "\n".join(summarise(type, value).lines)
        return Shown(source, text, text)
    return Shown(source, values.decoder(type)(value), values.show(type, value))


def _field(owner: Any, name: str) -> Any:
    if name in ("rows", "cols"):  # of a level, which is held as its rows
        return len(owner if name == "rows" else owner[0])
    return len(owner) if name == "size" and hasattr(owner, "__len__") else getattr(owner, name)
