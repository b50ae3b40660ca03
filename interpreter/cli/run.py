"""`dsl run`."""

import click

from ..experiments.program import load
from ..experiments.record import record
from ..experiments.run import jobs
from ..reports import runs
from ..reports.runs import Entry, Run
from ..reports.values import plain
from . import transcript
from .options import examples, json_option, seed_option
from .progress import Meter
from .terminal import say, say_json


@click.command(epilog=examples("run worlds.dsl", "run worlds.dsl prince --seed 7"))
@click.argument("file")
@click.argument("names", nargs=-1, metavar="[EXPERIMENT]...")
@seed_option
@json_option
@click.option("--timings", is_flag=True, help="Add seconds, which differ from run to run.")
def run(file: str, names: tuple[str, ...], seed: int, as_json: bool, timings: bool) -> int:
    """Run the experiments in FILE, or only those named."""
    program = load(file)
    done: list[Run] = []
    with Meter() as meter:

        def watch(entry: Entry) -> None:
            meter.clear()
            if not as_json:
                transcript.say_entry(entry, timings)

        for job in jobs(program, list(names), seed):
            if not as_json:
                transcript.say_title(Run(job.experiment, plain(job.parameters), seed).title)
            done.append(record(program, job, watch, meter))
            meter.clear()
            transcript.say_error(done[-1])
            if not as_json:
                say()
            if done[-1].outcome == "interrupted":
                break
    if as_json:
        say_json({"file": file, "runs": [runs.as_json(each, timings) for each in done]})
    else:
        transcript.say_totals(done, seed)
    return max(({"held": 0, "invalid": 2}.get(each.outcome, 1) for each in done), default=0)
