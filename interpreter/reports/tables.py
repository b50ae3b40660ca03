"""Runs as rows: for a sweep's table, its curves and CSV."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .runs import Entry, Run
from .values import identity, told_apart, written

# A spreadsheet takes a cell that starts so for a formula.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


class Table(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Any]]

    def cells(self, widest: int = 40) -> list[list[str]]:
        """Values that differ never read the same."""
        texts = {name: told_apart(self.values(name), widest, _cell) for name in self.columns}
        return [
            [texts[name].get(identity(row.get(name)), "") for name in self.columns]
            for row in self.rows
        ]

    def ranks(self) -> list[list[int | None]]:
        """By column, each row's place when it is sorted: numbers, then text. A blank has none."""
        ranks = []
        for name in self.columns:
            ordered = sorted(self.values(name), key=_order)
            places = {identity(value): place for place, value in enumerate(ordered)}
            ranks.append([places.get(identity(row.get(name))) for row in self.rows])
        return ranks

    def values(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows if row.get(name) is not None]

    def numeric(self) -> list[bool]:
        return list(map(self.is_numeric, self.columns))

    def has_numbers(self, name: str) -> bool:
        return any(type(value) in (int, float) for value in self.values(name))

    def is_numeric(self, name: str) -> bool:
        return self.has_numbers(name) and {*map(type, self.values(name))} <= {int, float}


def _order(value: Any) -> tuple[bool, Any]:
    if type(value) in (int, float) or value in ("inf", "-inf"):
        return False, float(value) if isinstance(value, str) else value
    return True, written(value).casefold()


def _cell(value: object) -> str:
    return f"{value:,}" if type(value) is int else written(value)


def _named(run: Run) -> Iterator[tuple[str, Entry]]:
    """Each entry with the prefix of its columns: `learn.`, then `learn2.` for a second call."""
    seen: Counter[str] = Counter()
    for entry in run.entries:
        if entry.kind != "expect":
            identity = entry.place if entry.kind == "show" else entry.kind
            seen[identity] += 1
            number = "" if seen[identity] == 1 else seen[identity]
            yield ("" if entry.kind == "show" and not number else f"{entry.kind}{number}."), entry


def _add(row: dict[str, Any], name: str, value: object) -> None:
    """A name that is taken gets a prime, so that nothing is lost."""
    while name in row:
        name += "'"
    row[name] = value


def _table(rows: list[dict[str, Any]]) -> Table:
    return Table(list(dict.fromkeys(name for row in rows for name in row)), rows)


def figures(runs: Sequence[Run], timings: bool = False) -> Table:
    """One sweep's parameters, and what it shows; or if it shows nothing, its main figures."""
    shows = any(entry.kind == "show" for run in runs for entry in run.entries)
    rows = []
    for run in runs:
        row = dict(run.parameters)
        entries = [pair for pair in _named(run) if (pair[1].kind == "show") == shows]
        names = Counter(name for _, entry in entries for name in entry.figures)
        for prefix, entry in entries:
            for name in entry.figures:
                if entry.values[name] is None or (shows and name in run.parameters):
                    continue
                plain = names[name] == 1 and name not in run.parameters and name != "value"
                _add(
                    row,
                    name if plain else (prefix + name).removesuffix(".value"),
                    entry.values[name],
                )
        if timings:
            _add(row, "seconds", round(run.seconds, 2))
        rows.append(row)
    return _table(rows)


def with_outcomes(table: Table, runs: Sequence[Run]) -> Table:
    rows = [dict(row) for row in table.rows]
    for row, run in zip(rows, runs, strict=True):
        _add(row, "outcome", run.outcome)
    return Table(list(dict.fromkeys([*table.columns, *_table(rows).columns])), rows)


def everything(runs: Sequence[Run], timings: bool = False) -> Table:
    rows = []
    for run in runs:
        row = {"experiment": run.experiment, "run_seed": run.seed, "outcome": run.outcome}
        row |= {"seconds": round(run.seconds, 4)} if timings else {}
        for name, value in run.parameters.items():
            _add(row, name, value)
        for prefix, entry in _named(run):
            for name, value in entry.values.items():
                if prefix + name not in run.parameters:
                    _add(row, prefix + name, value)
        rows.append(row)
    return _table(rows)


def as_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, table.columns))
    writer.writerows([_csv_cell(row.get(name)) for name in table.columns] for row in table.rows)
    return text.getvalue()


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
