"""The `dsl` command: finds the subcommand, and turns each failure into a message and a status."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ..core.errors import InputError, RunError
from ..diagnostics.diagnostic import DslError, suggest
from .options import examples
from .terminal import complain, note

FAILED, BAD_INPUT = 1, 2

# Each is the function of that name in the module of that name, loaded only when it is used.
COMMANDS = ["run", "check", "induce"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"there is no command `{cmd_name}`; {suggest(cmd_name, COMMANDS)}")
        command: click.Command = getattr(import_module(f".{cmd_name}", __package__), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """A subcommand returns its exit status, or None for 0."""
        try:
            ctx.exit(super().invoke(ctx) or 0)
        except (DslError, InputError) as failure:
            complain(str(failure))
            ctx.exit(BAD_INPUT)
        except RunError as failure:
            complain(str(failure))
        except MemoryError:
            complain("out of memory; try a smaller world or a smaller budget")
        except KeyboardInterrupt:
            note("interrupted")
        ctx.exit(FAILED)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("run worlds.dsl", "run --help"),
)
@click.version_option(package_name="worldsdsl")
def dsl() -> None:
    """Declare worlds and operators as text; learn exact models and readable goal concepts.

    \b
    Exit status: 0  all held
                 1  an expectation failed, an engine gave no finished answer, or a world failed
                 2  bad input
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        dsl(prog_name="dsl")
    except OSError as failure:  # click itself ends quietly on a closed pipe
        # What could not be written must not be tried again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        complain(f"{failure.filename or 'cannot write the output'}: {failure.strerror or failure}")
        sys.exit(BAD_INPUT)
