"""An error in a running program."""

from ..core.errors import RunError
from ..diagnostics.diagnostic import Diagnostic

_MOST_MOVES_SHOWN = 40


class WorldError(RunError):
    """Names the line, what the world was doing, and the moves that led there."""

    def __init__(self, diagnostic: Diagnostic, doing: str = "") -> None:
        super().__init__(diagnostic, doing)
        self.diagnostic = diagnostic
        self.doing = doing

    def __str__(self) -> str:
        lines = [str(self.diagnostic)]
        if self.doing:
            lines.append(f"  {self.doing}")
        if self.moves:
            shown = " ".join(self.moves[-_MOST_MOVES_SHOWN:])
            whole = len(self.moves) <= _MOST_MOVES_SHOWN
            count = "" if whole else f" (the last {_MOST_MOVES_SHOWN} of {len(self.moves):,})"
            lines.append(f"  moves from the start{count}: {shown}")
        return "\n".join(lines)
