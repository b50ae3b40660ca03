"""Actions as people type them."""

import re
import unicodedata
from collections.abc import Sequence

from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest

_WORD = re.compile(r"[^\s,;(]+(?: ?\([^()]*\))?|[^\s,;]")


def words_of(line: str) -> list[str]:
    """`go(north), put(1, 2)  # why` has two."""
    return _WORD.findall(line.partition("#")[0])


def action_named(word: str, actions: Sequence[str]) -> str:
    """Spaces do not matter, and `north` will do for `go(north)` if no other action takes it."""
    if word in actions:
        return word
    typed = _squeezed(word)
    for matches in (
        [action for action in actions if _squeezed(action) == typed],
        [action for action in actions if _squeezed(action).endswith(f"({typed})")],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"`{word}` could be any of {', '.join(matches)}")
    raise InputError(f"there is no action `{word}`; {suggest(word, actions)}")


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())
