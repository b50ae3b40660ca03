"""Every way in which two models differ, grouped by the move that shows it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...core.budget import Allowance, BudgetSpentError
from ...core.drawable import Drawable
from ...core.errors import InputError
from ...core.stops import Limit, Stop, answered
from .compare import (
    Aligned,
    Difference,
    Origin,
    Standing,
    aligned,
    differences,
    placed,
    require_same_actions,
)
from .distance import Distance, between

MOST_DIFFERENCES = 1_000

_ORIGINS = {
    "start": "from the start",
    "here": "from where each stands",
    "anywhere": "from the states that agree best",
}


@dataclass(frozen=True)
class Comparison(Drawable):
    """It iterates over its differences, and is false if the two are the `same`."""

    origin: Origin
    differences: Sequence[Difference]  # shortest first
    stop: Stop
    limit: Limit | None
    every: bool  # whether all were looked for, or just the first
    note: str
    pair: Aligned = field(repr=False, compare=False)
    names: Sequence[str] = ("first", "second")  # for a table or a picture
    distance: Distance | None = None  # in place of differences, if either model has chance

    def __iter__(self) -> Iterator[Difference]:
        return iter(self.differences)

    def __len__(self) -> int:
        return len(self.differences)

    def __bool__(self) -> bool:
        return not self.same

    def __getitem__(self, index: int) -> Difference:
        return self.differences[index]

    @property
    def same(self) -> bool:
        return self.stop == "finished" and not (
            self.differences or any(self.unshared) or self.distance
        )

    @property
    def unshared(self) -> tuple[list[str], list[str]]:
        """The actions that only the first has, and only the second. No run makes them."""
        one, other = set(self.pair.one.actions), set(self.pair.other.actions)
        return sorted(one - other), sorted(other - one)

    @property
    def count(self) -> int:
        return len(self)

    @property
    def actions(self) -> tuple[str, ...] | None:
        """The shortest run on which they differ."""
        return self[0].actions if self.differences else None

    @property
    def runs(self) -> tuple[tuple[str, ...], ...]:
        return tuple(each.actions for each in self)

    @property
    def groups(self) -> dict[str | None, list[Difference]]:
        """By last action; None is before any move."""
        groups: dict[str | None, list[Difference]] = {}
        for each in self:
            groups.setdefault(each.actions[-1] if each.actions else None, []).append(each)
        return groups

    def answers(self, difference: Difference) -> list[tuple[Hashable, Hashable]]:
        """What the two show on its sensor after each move of its run."""
        one, other, read = self.pair
        here, there, answers = one.state, other.state, []
        for action in difference.actions:
            here, there = one.step(here, action), other.step(there, action)
            answers.append(
                (read(one, here)[difference.sensor], read(other, there)[difference.sensor])
            )
        return answers

    @property
    def headline(self) -> str:
        if self.distance is not None:
            verdict = f"their distance is {self.distance}"
        elif not self.differences:
            verdict = "they agree on every run" if self.same else "no run parts them"
        elif self.every:
            verdict = f"they differ in {len(self):,} way{'s' * (len(self) != 1)}"
        else:
            verdict = f"they differ: {self[0]}"
        extras = zip(("first", "second"), map(", ".join, self.unshared), strict=True)
        remarks = [f"only the {which} has {actions}" for which, actions in extras if actions]
        return "; ".join(filter(None, [f"{_ORIGINS[self.origin]}, {verdict}", *remarks, self.note]))

    def __str__(self) -> str:
        listed = (each for group in self.groups.values() for each in group if self.every)
        return "\n".join([self.headline, *(f"  {each}" for each in listed)])


def comparison(
    first: Standing, second: Standing, origin: Origin | None, every: bool, allowance: Allowance
) -> Comparison:
    """By default runs begin at the start if both have one; if not, anywhere, or else here."""
    if not every:
        require_same_actions(first, second)
    machines = [placed(first), placed(second)]
    starts = [machine.start is not None for machine in machines]
    if not all(machine.deterministic for machine in machines):
        origin, pair, apart = between(first, second, origin)
        return Comparison(origin, (), "finished", None, False, "", pair, distance=apart)
    roams = any("states" in machine.size for machine in machines)
    origin = origin or ("start" if all(starts) else "anywhere" if roams else "here")
    if origin == "anywhere" and starts == [True, False]:  # the one with a start is the whole box
        other, one, read = aligned(second, first, origin)
        pair = Aligned(one, other, read)
    else:
        pair = aligned(first, second, origin)
    found = list(islice(differences(pair), 1))
    limit: Limit | None = None
    if found and every:
        found, limit = _all(pair, found, allowance)
    notes = [f"there may be more (the limit on {limit} was met)"] * bool(limit)
    if not all(map(answered, (first, second))) or not all(each.complete for each in machines):
        notes.append("a model is unfinished")
    stop: Stop = "budget" if limit else "finished"
    return Comparison(origin, found, stop, limit, every, "; ".join(notes), pair)


def _all(
    pair: Aligned, shortest: list[Difference], allowance: Allowance
) -> tuple[list[Difference], Limit | None]:
    found: list[Difference] = []
    try:
        for each in differences(pair, True, allowance.check):
            if len(found) == MOST_DIFFERENCES:
                return found, "memory"
            found.append(each)
    except BudgetSpentError as spent:
        return found or shortest, spent.limit
    except InputError:  # a kind with too many states to list
        return found or shortest, "states"
    return found, None
