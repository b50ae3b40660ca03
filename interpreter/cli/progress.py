"""A line on the terminal that shows how far the work has come. A pipe gets none."""

import sys
from typing import TYPE_CHECKING

from ..core.budget import Status
from .terminal import is_terminal, styled

if TYPE_CHECKING:
    from rich.progress import Progress


class Meter:
    """Appears at the first report, and goes when cleared."""

    def __init__(self) -> None:
        self._wanted = is_terminal(sys.stderr)
        self._line: Progress | None = None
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
            self._line.update(self._line.task_ids[0], description=styled(text), completed=share)
            self._line.start()

    def clear(self) -> None:
        if self._line:
            self._line.stop()
            self._line = None


def _new_line() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    line = Progress(
        SpinnerColumn(),
        BarColumn(bar_width=16),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    line.add_task("", total=1)
    return line
