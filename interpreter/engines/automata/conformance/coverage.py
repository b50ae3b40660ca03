"""What a conformance test covered."""

from dataclasses import dataclass

from .suite import PAIR_REPEATS, REPEATS


@dataclass(frozen=True)
class Coverage:
    states: int | None  # that tests began in; None if there are too many to visit each
    transitions: int
    covered: int  # the transitions whose output and target were tested
    repeats: float  # the share that was tested
    length: int  # every sequence of so many moves was tested
    glitches: int = 0  # readings that were outvoted

    @property
    def whole(self) -> bool:
        """Whether every transition was tested."""
        return self.covered == self.transitions

    def __str__(self) -> str:
        noun = "transition" if self.states else "action with every test class"
        share = f"{self.covered:,} of {self.transitions:,} transitions"
        parts = [f"every {noun}" if self.whole else share]
        repeats = f"each action {REPEATS} times and each pair {PAIR_REPEATS} times"
        if self.repeats == 1:
            parts.append(repeats)
        elif self.repeats:
            parts.append(f"{max(1, int(100 * self.repeats))}% of the repeats ({repeats})")
        if self.length > 1:
            parts.append(f"every sequence of {self.length} moves")
        outvoted = f"; glitches outvoted: {self.glitches:,}" if self.glitches else ""
        return f"{'; '.join(parts)}; from {self._where}{outvoted}"

    @property
    def _where(self) -> str:
        if self.states is None:
            return "the states met on the way"
        return f"each of {self.states:,} states" if self.states > 1 else "the one state"
