"""What all files of examples share: finding the label, reading it, and folding flat boards."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from math import isqrt
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...core.examples import Percept

LABEL_NAMES = ("reward", "rewards", "label", "labels", "class")
PERCEPT_NAMES = ("grid", "board", "percept", "sensors")
POSITIVE = ("1", "+1", "true", "t", "yes", "y", "positive", "pos", "+")
NEGATIVE = ("0", "-1", "false", "f", "no", "n", "negative", "neg", "-")
NO_LABEL = ("", "?", "nan", "na", "n/a", "#n/a", "null")
WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
DECIMAL = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]+|,00?|(\.[0-9]+)?[eE][-+][0-9]{1,2})")


class Layout(NamedTuple):
    """What a file cannot always tell by itself."""

    label: str | None = None  # the field, column or array that holds the label
    positive: str | None = None  # the label that counts as true; all others are then false
    shape: tuple[int, int] | None = None  # of a board that is written flat and is not square
    sensors: bool = False  # the columns of a table are sensors, not the cells of a board
    labelled: bool = True  # if not, no column is taken for the label unless its name says so
    part: str = "train"  # of a task that also has pairs to "test" on


class Row(NamedTuple):
    place: str
    percept: Percept
    label: Any


def named(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    return [name for name in names if name.strip().lower() in wanted]


def label_name(names: Sequence[str], layout: Layout, place: str) -> str | None:
    """The name that was asked for, or else the one customary name among them."""
    if layout.label is not None:
        found = named(names, [str(layout.label).strip().lower()])
        if not found:
            raise InputError(f"{place} has no {layout.label!r}; it has {', '.join(names)}")
    else:
        found = named(names, LABEL_NAMES)
    if len(found) > 1:
        raise InputError(f"{place} has both {found[0]!r} and {found[1]!r}; name one with --label")
    return found[0] if found else None


@lru_cache(maxsize=1024)  # asked of every cell
def whole(text: str) -> str:
    """A whole number written as 1.0, 1,00 or 1e+00, in plain digits. 1,000 is left as it is."""
    if not DECIMAL.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    return str(int(number)) if number == int(number) else text


def spelling(label: object) -> str:
    return whole(unicodedata.normalize("NFKC", str(label)).strip().lower())


def labels(rows: Sequence[Row], positive: str | None) -> list[Any]:
    """Truth values where the labels spell them; otherwise grids, whole numbers or classes."""
    if positive is None and any(isinstance(row.label, list) for row in rows):
        return [row.label for row in rows]
    words = [spelling(row.label) for row in rows]
    for row, word in zip(rows, words, strict=True):
        if row.label is None or word in NO_LABEL:
            raise InputError(f"{row.place} has no label")
    if positive is not None or ({*words} <= {*POSITIVE, *NEGATIVE} and not {"0", "-1"} <= {*words}):
        return list(_truths(rows, words, positive))
    _require_no_stray(rows, words)
    if all(WHOLE.fullmatch(word) for word in words):
        return list(map(int, words))
    usual = Counter(zip(words, (str(row.label).strip() for row in rows), strict=True))
    written = dict(pair for pair, _ in reversed(usual.most_common()))
    return [written[word] for word in words]


def _require_no_stray(rows: Sequence[Row], words: list[str]) -> None:
    """A slip must not become a class of its own, nor a measurement a class for each value."""
    counts = Counter(words)
    others = counts.keys() - {*POSITIVE, *NEGATIVE}
    bare = {word: word.strip(".,;:!'\"*") for word in counts}
    for row, word in zip(rows, words, strict=True):
        if DECIMAL.fullmatch(word) or re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", word):
            cure = "a number that is a label must be whole, so round it or name its class"
        elif word != bare[word] in counts:
            cure = f"it may mean {bare[word]!r}, so spell them alike"
        elif others == {word} and counts[word] == 1 and (len(rows) > 9 or not word.isdigit()):
            cure = "the rest are truth values, so mend it, or name the true one with --positive"
        else:
            continue
        raise InputError(
            f"{row.place} has the label {row.label!r}; {cure}. If the labels are in another "
            "column, name it with --label"
        )


def _truths(rows: Sequence[Row], words: list[str], positive: str | None) -> list[bool]:
    if positive is not None:
        if spelling(positive) not in words and len(set(words)) > 1:
            some = ", ".join(sorted(set(words))[:10])
            raise InputError(f"no example has the label {positive!r}; they have {some}")
        _require_one_spelling(rows, words, spelling(positive))
        return [word == spelling(positive) for word in words]
    negatives = sorted(set(words) & set(NEGATIVE))
    if len(negatives) > 1 and negatives[0].startswith("-"):  # a third class, or a blank
        row = rows[words.index(negatives[0])]
        raise InputError(
            f"{row.place} has the label {row.label!r}, while others have {negatives[1]!r}; "
            "if both are false, name the true label with --positive"
        )
    return [word in POSITIVE for word in words]


def _require_one_spelling(rows: Sequence[Row], words: list[str], positive: str) -> None:
    """`yes.` must not count as false because `yes` is true; nor `y`, among yeses and noes."""
    given = set(words)
    alike = {word for word in given if word.strip(".,;:!'\"*") == positive}
    if given <= {*POSITIVE, *NEGATIVE} and given & {*POSITIVE} and given & {*NEGATIVE}:
        alike |= set(POSITIVE if positive in POSITIVE else NEGATIVE) - {"0", "-1"}
    for row, word in zip(rows, words, strict=True):
        if word in alike and word != positive:
            raise InputError(
                f"{row.place} has the label {row.label!r}, which may mean {positive!r}; "
                "spell them alike"
            )


def folded(cells: Sequence[Any], layout: Layout, place: str) -> list[Sequence[Any]]:
    """A flat board as rows."""
    rows, cols = layout.shape or (isqrt(len(cells)),) * 2
    if rows * cols != len(cells) or min(rows, cols) < 1:
        advice = "drop other columns, or give --shape or --sensors"
        wanted = f"{rows} x {cols}" if layout.shape else f"square; {advice}"
        raise InputError(f"{place} has a board of {len(cells)} cells, which is not {wanted}")
    return [cells[start : start + cols] for start in range(0, len(cells), cols)]


def drawn(board: str, layout: Layout, place: str) -> Sequence[Sequence[str]]:
    """A board in one string: its rows are set apart by line breaks or slashes, or not at all."""
    rows = board.strip("\r\n").splitlines() if "\n" in board else board.split("/")
    return rows if len(rows) > 1 else folded(board, layout, place)
