"""`dsl worlds`."""

import re
import shutil
import sys
import textwrap
from itertools import takewhile

import click

from ...check.modules import standard_modules, standard_path
from ...core.errors import InputError
from ...core.files import read_text
from ...diagnostics.diagnostic import suggest
from ..options import examples, json_option
from ..terminal import is_terminal, note, say, say_json, say_raw, styled

_LIBRARY = "std.worlds."


@click.command(epilog=examples("worlds", "worlds sokoban > mine.dsl"))
@click.argument("name", required=False)
@json_option
def worlds(name: str | None, as_json: bool) -> None:
    """List the library's worlds, or print one to start from."""
    modules = [module for module in standard_modules() if module.startswith(_LIBRARY)]
    texts = {module.removeprefix(_LIBRARY): read_text(standard_path(module)) for module in modules}
    if name is not None:
        chosen = _find(name, texts)
        texts = {chosen: texts[chosen]}
    if as_json:
        say_json({"worlds": [_described(*pair) for pair in texts.items()]})
    elif name is not None:
        say_raw(texts[chosen])
    else:
        _list(texts)


def _find(name: str, texts: dict[str, str]) -> str:
    for module, text in texts.items():
        if name.removeprefix(_LIBRARY) in (module, *_declared(text)):
            return module
    raise InputError(f"the library has no world `{name}`; {suggest(name, texts)}")


def _declared(text: str) -> list[str]:
    return re.findall(r"^world (\w+)", text, re.MULTILINE)


def _about(text: str) -> str:
    comment = takewhile(lambda line: line.startswith("# "), text.splitlines())
    return " ".join(line.removeprefix("# ") for line in comment)


def _described(name: str, text: str) -> dict[str, object]:
    return {
        "module": _LIBRARY + name,
        "worlds": _declared(text),
        "about": _about(text),
        "source": text,
    }


def _list(texts: dict[str, str]) -> None:
    indent = max(map(len, texts)) + 2
    width = (
        max(30, shutil.get_terminal_size().columns - indent) if is_terminal(sys.stdout) else 10_000
    )
    for name, text in texts.items():
        about = ("\n" + " " * indent).join(textwrap.wrap(_about(text), width))
        say(styled(name.ljust(indent), bold=True), styled(about))
    note(f"\nPrint one with `dsl worlds NAME`, or try it with `dsl play {_LIBRARY}NAME`.")
