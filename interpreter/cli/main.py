"""The `dsl` command: finds the subcommand, and turns each failure into a message and a status."""

import io
import os
import pkgutil
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import Any

import click

from ..core.errors import InputError, RunError
from ..diagnostics.diagnostic import DslError, suggest
from . import commands
from .options import examples
from .terminal import complain, note, warnings_as_notes

FAILED, BAD_INPUT = 1, 2

COMMANDS = [each.name for each in pkgutil.iter_modules(commands.__path__)]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"there is no command `{cmd_name}`; {suggest(cmd_name, COMMANDS)}")
        module = import_module(f".{cmd_name}", commands.__name__)
        command: click.Command = getattr(module, cmd_name)
        command.short_help = (command.help or "").partition("\n")[0]  # whole, where click cuts it
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """A subcommand returns its exit status, or None for 0."""
        status = FAILED
        try:
            with warnings_as_notes():
                status = super().invoke(ctx) or 0
        except (DslError, InputError) as failure:
            complain(str(failure))
            status = BAD_INPUT
        except RunError as failure:
            complain(str(failure))
        except MemoryError:
            complain("out of memory; try a smaller world or a smaller budget")
        except KeyboardInterrupt:
            note("interrupted")
        if status == FAILED and "seed" in ctx.meta:
            note(f"this ran with --seed {ctx.meta['seed']}")
        ctx.exit(status)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("run worlds.dsl", "play std.worlds.sokoban", "learn --help"),
)
@click.version_option(package_name="worldsdsl")
def dsl() -> None:
    """Declare worlds and operators as text; learn exact models and readable goal concepts.

    \b
    Exit status:
      0  all held
      1  an expectation failed, an answer is unfinished, or a world failed
      2  bad input
    """


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    """Through the handler of the moment: a recorder's lets the move under way finish."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)


def main() -> None:
    signal.signal(signal.SIGTERM, _as_ctrl_c)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        dsl(prog_name="dsl")
    except OSError as failure:  # click itself ends quietly on a closed pipe
        # What could not be written must not be tried again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        complain(f"{failure.filename or 'cannot write the output'}: {failure.strerror or failure}")
        sys.exit(BAD_INPUT)
    except Exception as failure:
        if os.environ.get("DSL_TRACEBACK"):
            raise
        complain(
            f"a fault in worldsdsl itself ({type(failure).__name__}: {failure}); "
            "please report it, with what DSL_TRACEBACK=1 prints"
        )
        sys.exit(FAILED)
    finally:
        # After a Ctrl-C inside `exec`, even a handled one, `python -m` would kill itself on exit.
        # The next `exec` makes it forget.
        exec("")
