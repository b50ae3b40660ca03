"""`dsl lsp`."""

from importlib.util import find_spec

import click

from ...core.errors import InputError
from ..options import examples


@click.command(epilog=examples("lsp"))
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # VS Code may pass it
def lsp() -> None:
    """Be an editor's language server, on standard input and output."""
    if find_spec("pygls") is None:
        raise InputError('this needs pygls; in a clone of worldsdsl, run `pip install ".[editor]"`')
    from ...editor.server import server

    server.serve()
