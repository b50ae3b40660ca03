"""Examples as JSON objects, such as {"grid": ["A.", ".T"], "reward": 1}."""

import json
import unicodedata
from typing import Any

from ...core.errors import InputError
from .rows import PERCEPT_NAMES, Layout, Row, drawn, label_name, named


def read_json_lines(text: str, layout: Layout) -> list[Row]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [_row(_parsed(line, number), f"line {number}", layout) for number, line in lines]


def read_json(text: str, layout: Layout) -> list[Row]:
    records = _parsed(text, 1)
    if isinstance(records, dict):
        records = records.get("examples", records.get(layout.part))
    if not isinstance(records, list):
        raise InputError(
            'expected a list of examples, or an object with one under "examples" or "train"'
        )
    return [_row(record, f"example {number}", layout) for number, record in enumerate(records, 1)]


def is_task(text: str) -> bool:
    """As in ARC: {"train": [{"input": ..., "output": ...}], "test": [...]}."""
    task = _parsed(text, 1)
    return isinstance(task, dict) and {"train", "test"} <= task.keys()


def _parsed(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        mixed_up = error.msg == "Extra data" or text.strip() == "["
        hint = "; a .json file holds one list, and a .jsonl file one example on each line"
        raise InputError(f"{place} is not JSON ({error.msg}){hint * mixed_up}") from None
    except (RecursionError, ValueError):
        raise InputError(f"line {first_line} is nested too deeply, or has a huge number") from None


def _plain(value: Any) -> Any:
    """pandas writes 3 as 3.0, and macOS an accent apart from its letter."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return int(value)
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _row(record: Any, place: str, layout: Layout) -> Row:
    if not isinstance(record, dict):
        raise InputError(f'{place} is not an object such as {{"grid": ["A.", ".T"], "reward": 1}}')
    if (
        "input" in record
        and record.keys() <= {"input", "output"}
        and isinstance(record["input"], list)
    ):
        return Row(place, record["input"], record.get("output"))
    label = label_name(list(record), layout, place)
    if label is None and layout.labelled:
        raise InputError(f'{place} has no "reward" or "label"; name the field with --label')
    fields = {name: _plain(value) for name, value in record.items() if name != label}
    holders = named(list(fields), PERCEPT_NAMES)
    percept = fields[holders[0]] if len(holders) == 1 and not layout.sensors else fields
    if isinstance(percept, str):
        percept = drawn(percept, layout, place)
    return Row(place, percept, record.get(label))
