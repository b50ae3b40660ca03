"""A line on the terminal that shows how far the work has come. A pipe gets none."""

import os
import sys
from typing import TYPE_CHECKING, NoReturn

from ..core.budget import Status
from .terminal import is_terminal, styled

if TYPE_CHECKING:
    from tqdm import tqdm


class Meter:
    """Appears at the first report, and goes when cleared."""

    def __init__(self) -> None:
        self._wanted = is_terminal(sys.stderr)
        self._line: tqdm[NoReturn] | None = None
        self._runs = ""

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *failure: object) -> None:
        self.clear()

    def __call__(self, status: Status) -> None:
        work, size = f"{status.work:,} {status.work_unit}", f"{status.size:,} {status.size_unit}"
        left = status.budget_left
        self._show(f"{self._runs}{work}, {size}, {left:.0%} of the budget left", 1 - left)

    def count(self, done: int, runs: int) -> None:
        if runs > 1:
            self._runs = f"run {done + 1:,} of {runs:,}: "
            self._show(f"{done:,} of {runs:,} runs done", done / runs)

    def _show(self, text: str, share: float) -> None:
        if self._wanted:
            self._line = self._line or _new_line()
            self._line.n = min(max(share, 0), 1)
            self._line.set_description_str(styled(text))

    def clear(self) -> None:
        if self._line:
            self._line.close()
            self._line = None


def _new_line() -> "tqdm[NoReturn]":
    from tqdm import tqdm

    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80  # a pseudo-terminal may say 0
    return tqdm(
        total=1, bar_format="{elapsed} |{bar:16}| {desc}", ncols=width - 1, nrows=2, leave=False
    )
