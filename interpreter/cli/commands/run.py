"""`dsl run`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from typing import Any

import click

from ...api.program import Program
from ...core.files import write_text
from ...reports import runs, tables
from ...reports.runs import Entry, Run
from ...runner.bundle import Parcel
from ...runner.data import gather
from ...runner.record import Task, blank, record
from ...runner.run import jobs
from ...runner.sweeps import Finished, Runner, sweep, tasks_of
from ..options import OUTPUT, check_outputs, examples, json_option, seed_option
from ..outputs import check_name, spare
from ..progress import Meter
from ..targets import load
from ..terminal import note, say_json, say_raw
from ..transcript import Silence, Transcript

MOST_PROCESSES = 1024


@dataclass
class Options:
    seed: int
    as_json: bool
    csv: str | None
    report: str | None
    timings: bool
    processes: int
    cluster: str | None
    results: str | None


@click.command(
    epilog=examples(
        "run worlds.dsl",
        "run worlds.dsl car_radio --seed 7",
        "run worlds.dsl --report report.html",
        "run sweep.dsl --jobs 0 --results done.jsonl --csv table.csv",
    )
)
@click.argument("file")
@click.argument("names", nargs=-1, metavar="[EXPERIMENT]...")
@seed_option
@json_option
@click.option("--csv", type=OUTPUT, help="Write a row for each run; - is standard output.")
@click.option("--report", type=OUTPUT, help="Write one self-contained HTML page.")
@click.option("--timings", is_flag=True, help="Add seconds, which differ from run to run.")
@click.option(
    "-j",
    "--jobs",
    "processes",
    type=click.IntRange(0, MOST_PROCESSES),
    default=1,
    metavar="N",
    help="Run in N processes; 0 means one for each core.",
)
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of a Dask scheduler.")
@click.option("--results", type=OUTPUT, help="Keep each run as it ends, and skip those kept.")
def run(file: str, names: tuple[str, ...], **given: Any) -> int:
    """Run the experiments in FILE, or only those named."""
    options = Options(**given)
    if options.as_json and options.csv == "-":
        raise click.UsageError("--json and --csv - cannot share standard output")
    if options.cluster is not None and options.processes != 1:
        raise click.UsageError("give --jobs or --cluster, not both")
    if options.cluster == "":
        raise click.UsageError("--cluster needs the address of a scheduler")
    program = load(file)
    tasks = tasks_of(jobs(program, list(names), options.seed), drawn=bool(options.report))
    outputs = [None if options.csv == "-" else options.csv, options.report, options.results]
    if any(outputs):
        loaded = [path for each in program.experiments.values() for path in gather(each)]
        check_outputs(outputs, [*program.files, *loaded])
        check_name(outputs[0], [".csv"])
        check_name(options.report, [".html"])
    if not tasks:
        note(f"{file} has no experiments")
    done = _Session(program, tasks, options).run()
    if options.as_json:
        say_json({"file": file, "runs": [runs.as_json(each, options.timings) for each in done]})
    if done:
        _write_files(file, done, options)
    return max(({"held": 0, "invalid": 2}.get(each.outcome, 1) for each in done), default=0)


class _Session:
    def __init__(self, program: Program, tasks: list[Task], options: Options) -> None:
        self._program, self._tasks, self._options = program, tasks, options
        quiet = options.as_json or options.csv == "-"
        self._transcript = (Silence if quiet else Transcript)(options.timings)
        self._meter = Meter()
        self._done: int | None = None
        self._parcel = None
        if options.results or options.cluster is not None or options.processes != 1:
            self._parcel = Parcel.of(program, {task.job.experiment for task in tasks})

    def run(self) -> list[Run]:
        done: list[Run] = []
        with self._meter, ExitStack() as stack:
            journal = None
            if self._options.results and self._parcel:
                from ...runner.journal import open_journal

                journal = stack.enter_context(
                    open_journal(self._options.results, self._parcel.digest())
                )
            results = sweep(self._tasks, self._runner(), journal, self._count)
            stack.enter_context(closing(results))
            for name, tasks in groupby(self._tasks, key=lambda task: task.job.experiment):
                done += self._experiment(name, list(tasks), results)
                if done[-1].outcome == "interrupted":
                    break
        self._transcript.close(done)
        return done

    def _experiment(self, name: str, tasks: list[Task], results: Iterator[Run]) -> list[Run]:
        self._transcript.begin(name, is_sweep=bool(tasks[0].job.parameters))
        done: list[Run] = []
        try:
            for each in islice(results, len(tasks)):
                done.append(each)
                if each.outcome == "interrupted":
                    break
        except KeyboardInterrupt:
            if len(done) == len(tasks):
                raise
            done.append(replace(blank(tasks[len(done)].job), outcome="interrupted"))
        self._meter.clear()
        self._transcript.end(done)
        return done

    def _runner(self) -> Runner:
        if self._parcel and self._options.cluster is not None:
            from ...runner.cluster import on_cluster

            return partial(on_cluster, self._parcel, self._options.cluster, self._note)
        if self._parcel and self._options.processes != 1:
            from ...runner.workers import on_cores

            return partial(on_cores, self._parcel, self._options.processes or os.cpu_count() or 1)
        return self._here

    def _here(self, tasks: dict[int, Task]) -> Finished:
        data = self._parcel and self._parcel.data
        for number, task in tasks.items():
            watch = (lambda entry: None) if task.job.parameters else self._watch
            yield number, record(self._program, task, watch, self._meter, data)

    def _watch(self, entry: Entry) -> None:
        self._meter.clear()
        self._transcript.watch(entry)

    def _count(self, done: int) -> None:
        if self._done is None and done:
            self._note(f"{done:,} of {len(self._tasks):,} runs are in {self._options.results}")
        self._done = done
        self._meter.count(done, len(self._tasks))

    def _note(self, text: str) -> None:
        self._meter.clear()
        note(text)


def _write_files(file: str, done: list[Run], options: Options) -> None:
    """A false expectation is a result like any other; an error or Ctrl-C leaves only a part."""
    whole = not any(each.error or each.outcome == "interrupted" for each in done)

    def write(name: str, text: str) -> None:
        path = spare(name, whole)
        write_text(path, text)
        note(f"wrote {path}")

    if options.csv:
        table = tables.as_csv(tables.everything(done, options.timings))
        if options.csv == "-":
            say_raw(table)
        else:
            write(options.csv, table)
    if options.report:
        from ...reports.page import report

        write(options.report, report(file, done, options.timings))
