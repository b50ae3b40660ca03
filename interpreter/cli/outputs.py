"""Printing a result, and writing it in the format that the file's name asks for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..check.types import Type
from ..core.errors import InputError
from ..core.files import write_text
from ..core.stops import answered
from ..reports.runs import Entry, Run
from ..reports.summaries import summarise
from .options import check_outputs
from .terminal import note, say_json, say_lines

EXPORT_FORMATS = (".dsl", ".jsonl", ".dot", ".svg", ".html")
MODEL_FORMATS = (".json", *EXPORT_FORMATS)
CONCEPT_FORMATS = (".json", ".svg", ".html")


def tell(type: Type, result: object, as_json: bool) -> None:
    lines, values, _ = summarise(type, result)
    if as_json:
        say_json(values | {"account": str(result)})
    else:
        say_lines(lines)


def check(paths: Sequence[str], formats: Sequence[str], inputs: Sequence[str | None]) -> None:
    for path in paths:
        check_name(path, formats)
    check_outputs(paths, inputs)
    for program in (path for path in map(Path, paths) if path.suffix.lower() == ".dsl"):
        if program.is_file() and not _is_generated(program):
            raise InputError(f"cannot write {program}: it is a program that was not exported")


def _is_generated(program: Path) -> bool:
    """`dsl verify MODEL world.dsl` is one word from `dsl export`, which would cost that world."""
    from ..api import agents
    from ..interop.worlds import export

    with program.open(errors="replace") as file:
        start = file.read(100)
    return not start or start.startswith((export.HEADING, agents.HEADING))


def check_name(path: str | None, formats: Sequence[str]) -> None:
    """This also keeps a slip such as `--report *.dsl` from replacing a program."""
    if path is not None and Path(path).suffix.lower() not in formats:
        raise InputError(f"cannot write {path}: its name must end in {', '.join(formats)}")


def spare(name: str, sound: bool) -> str:
    """A result that is not sound goes beside an earlier file, never over it."""
    path = Path(name)
    return name if sound or not path.exists() else str(path.with_suffix(f".failed{path.suffix}"))


def write(
    paths: Sequence[str],
    result: Any,
    title: str,
    lines: list[str],
    arguments: Mapping[str, Any] = {},
    mealy: bool = False,
    sound: bool = True,
    check: int | None = None,
) -> None:
    """`title`, `lines` and `arguments` are for a page, and `check` for a suite."""
    ordered = sorted(
        paths, key=lambda name: Path(name).suffix.lower() != ".json"
    )  # others may fail
    for path in (spare(name, sound) for name in ordered):
        match Path(path).suffix.lower():
            case ".json":
                result.save(path)
            case ".dot":
                from ..interop.dot.export import save_dot

                save_dot(result, path, mealy=mealy)
            case ".jsonl":
                from ..interop.suites import save_suite

                save_suite(result, path, check=check)
            case ".dsl":
                from ..api.exports import save_world

                save_world(result, path)
            case ".svg":
                from ..reports.pictures import draw

                draw(result).save(path)
            case _:
                write_text(path, _page(result, title, lines, arguments))
        note(f"wrote {path}")


def _page(result: Any, title: str, lines: list[str], arguments: Mapping[str, Any]) -> str:
    from ..reports.page import report
    from ..reports.sections import section

    entry = Entry("show", "", "", {}, lines, ok=answered(result), html=section(result, arguments))
    return report(title, [Run(title, {}, 0, entries=[entry])], summary=False)
