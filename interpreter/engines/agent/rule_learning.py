"""The shortest theory that explains the moves seen, by greedy search on description length.

Wrong cells are counted one by one, so a rule for one mover pays for itself while others are still
unexplained. Rules err towards boldness, and a planner that relies on one soon meets the move that
corrects it.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.boards import Ints
from . import edits
from .directions import WAYS, Heading
from .evidence import Evidence, Trial
from .narrowing import narrowings
from .rules import AFTER, Batch, Block, Cells, Theory

MOST_RULES = 16  # in one scope; past this, rules would only memorise

_WRONG_CELL, _WRONG_MOVE = 8, 8  # one move is enough to pay for a rule
_WORKING_CELLS = 12_000  # a search looks at so many, and is then checked against the rest
_ROUNDS, _ADDED = 4, 20  # of that check; the failures that each adds
_SEEDS, _DRAWS = 2, 3  # failures that a step draws new rules from; draws before it gives up
_PROMISING, _CONDITIONS = 3, 3  # rules that gain conditions before they are judged; how many each
_RESTARTS, _SHORT = 3, 50  # searches from nothing, unless a theory costs less than this
_SLIVER = 12  # a step must mend more than one error in so many
_FREE, _PER_TRIAL = 30, 0.25  # the length that a theory may have; a longer one would memorise
_HOPELESS = 0.3  # a search that fails so many trials is not started again
_MOST_TRIED = 2500  # theories, in one search


@lru_cache(maxsize=4096)
def _length(block: Block, after: bool) -> float:
    """Ties go to rules that hold in all directions, for every action, and for each mover."""
    usual = "first" if block.turns and not after else "all"
    length = 1 + 0.1 * (block.mode != usual) + 0.4 * (block.mode == "repeat")
    length += (0.2 if after else 0.6) * (not block.turns) + 0.3 * after
    length += 2 + 1.3 * len(block.guard.row) if block.guard else 0
    for rule in block.rules:
        length += 0.3 * (after and block.turns and len(rule.spots) == 1)  # it has no direction
        length += 1.3 * len(rule.edges) + 0.5 * (rule.run is not None)
        length += 2 + 0.4 * (math.prod(rule.shape) - len(rule.spots))
        if rule == rule.idle():  # few moves test an exception, so it must name each of its cells
            length += math.prod(rule.shape) - sum(bool(spot.holds) for spot in rule.spots)
        length += (len(rule.ways) < len(WAYS)) * (2 - 0.1 * len(rule.ways))
        # To write over anything is bold, so it must wait until three symbols were overwritten.
        length += sum(
            1 + 0.3 * (len(spot.holds) or 2.5 * bool(spot.becomes)) for spot in rule.spots
        )
    return length


def length_of(theory: Theory) -> float:
    return sum(_length(block, scope == AFTER) for scope in theory for block in theory[scope])


class _Judged(NamedTuple):
    cost: float
    theory: Theory
    errors: Ints


class _Search:
    def __init__(self, evidence: Evidence, rng: random.Random, heed: Callable[[], None]) -> None:
        self._evidence, self._rng, self._heed = evidence, rng, heed
        self._judged: dict[tuple[object, ...], _Judged] = {}

    def judge(self, theory: Theory) -> _Judged:
        key = tuple(theory.values())
        if key not in self._judged:
            self._heed()
            errors = self._evidence.errors(theory)
            cost = _WRONG_CELL * errors.sum() + _WRONG_MOVE * np.count_nonzero(errors)
            self._judged[key] = _Judged(cost + length_of(theory), theory, errors)
        return self._judged[key]

    def climb(self, theory: Theory, patient: bool, erratic: bool, longest: float) -> _Judged:
        """If `patient`, no rule gains a condition while a plain rule will do some good.

        If `erratic`, a good step may be taken in place of the best.
        """
        best, draws = self.judge(theory), _DRAWS
        while draws and best.errors.any() and len(self._judged) < _MOST_TRIED:
            steps = [*self._repairs(best, _DRAWS - draws - patient)]
            steps = [each for each in steps if not erratic or self._rng.random() < 0.5]
            mended = self.best((each for each in steps if length_of(each.theory) < longest), best)
            # What mends only a sliver of many mistakes is learning them by heart.
            widened = length_of(mended.theory) < length_of(best.theory) + 1
            sliver = 0 if widened else best.errors.sum() // _SLIVER
            if best.errors.sum() - mended.errors.sum() > sliver:
                best, draws = self._simplified(mended, _changed(best.theory, mended.theory)), _DRAWS
            else:
                draws -= 1
        return self._simplified(best, self._evidence.families)

    @staticmethod
    def best(candidates: Iterable[_Judged], default: _Judged) -> _Judged:
        return min([default, *candidates], key=lambda each: round(each.cost, 6))

    def _repairs(self, now: _Judged, boldness: int) -> Iterator[_Judged]:
        """From a `boldness` of 0 rules may gain conditions, and from 1 take a whole change."""
        evidence, theory, failing = self._evidence, now.theory, np.flatnonzero(now.errors)
        easiest = sorted(failing.tolist(), key=lambda n: now.errors[n] * self._rng.random())
        seeds = easiest[:_SEEDS]
        foreseen, added = evidence.foreseen(theory), {}
        for trial in seeds:
            for new, place in edits.additions(theory, evidence, trial, whole=boldness > 0):
                if sum(len(block.rules) for block in new[place.scope]) <= MOST_RULES:
                    yield (judged := self.judge(new))
                    # Twice the cells that it mends. A condition may spare those that it spoils.
                    mended = (
                        evidence.foreseen(new).differences(foreseen) + now.errors - judged.errors
                    )
                    added[-mended.sum(), judged.cost, id(judged)] = judged, place
        for key in sorted(added, key=lambda key: key[:2])[: _PROMISING * (boldness >= 0)]:
            yield from self._narrowed(*added[key], now.errors)
        for family in dict.fromkeys(evidence.headings[trial].family for trial in seeds):
            yield from map(self.judge, edits.rearrangements(theory, family))
            others = np.where(np.isin(np.arange(len(now.errors)), seeds), 0, now.errors)
            for place, _ in edits.places(theory, (family, AFTER) if boldness >= 0 else ()):
                yield from self._narrowed(now, place, others)
            yield from map(self.judge, edits.simplifications(theory, (family, AFTER)))

    def _narrowed(self, now: _Judged, place: edits.Place, allowed: Ints) -> Iterator[_Judged]:
        """One rule gains conditions, while it makes more errors than those allowed."""
        for _ in range(_CONDITIONS):
            if not (worse := now.errors > allowed).any():
                return
            options = narrowings(now.theory, place, self._evidence, worse)
            judged = [(self.judge(theory), moved) for theory, moved in options]
            if not judged:
                return
            now, place = min(judged, key=lambda pair: round(pair[0].cost, 6))
            yield now

    def _simplified(self, now: _Judged, families: Sequence[str]) -> _Judged:
        while len(self._judged) < 2 * _MOST_TRIED:
            theory, length = now.theory, length_of(now.theory) - 1e-6
            options = [*edits.simplifications(theory, (*families, AFTER))]
            options += [each for name in families for each in edits.rearrangements(theory, name)]
            judged = (self.judge(each) for each in options if length_of(each) < length)
            better = next((each for each in judged if each.cost < now.cost), None)
            if better is None:
                break
            now = better
        return now


def _changed(old: Theory, new: Theory) -> list[str]:
    """The families whose rules may now be said in less."""
    return [s for s in old if s != AFTER and (old[s], old[AFTER]) != (new[s], new[AFTER])]


class RuleLearner:
    """Keeps every trial, and a theory of them."""

    def __init__(
        self, headings: Mapping[str, Heading], batch: Callable[[Cells, bool], Batch]
    ) -> None:
        self._headings, self._batch, self._rng = headings, batch, random.Random(0)
        self._blank: Theory = {each.family: () for each in headings.values()} | {AFTER: ()}
        self.theory: Theory = self._blank
        self.wraps = False  # whether it takes the grid for a torus
        self.trials: dict[tuple[object, str], Trial] = {}
        self.unexplained: set[str] = set()  # actions
        self._telling: dict[Trial, None] = {}  # those that some theory got wrong

    def revise(self, afresh: bool, heed: Callable[[], None]) -> None:
        """Mends the theory. One that is learned `afresh` replaces it only if it is better.

        `heed` is called often, and may raise to cut this short.
        """
        trials = [*self.trials.values()]
        flat, torus = (Evidence(trials, self._headings, self._batch, w) for w in (False, True))
        found = {
            each.wraps: self._revised(each, afresh, heed) for each in self._likely(flat, torus)
        }
        self.wraps = min(found, key=lambda wraps: found[wraps].cost + wraps)
        _, self.theory, errors = found[self.wraps]
        self.unexplained = {trial.action for trial in itertools.compress(trials, errors)}

    def _likely(self, flat: Evidence, torus: Evidence) -> list[Evidence]:
        """The other shape too, if the rules do better on it or some rule spans the grid."""
        own, other = (torus, flat) if self.wraps else (flat, torus)
        rules = (rule for _, rule in edits.places(self.theory, [*self.theory]))
        spanning = any(max(rule.shape) in flat.after.shape[1:] for rule in rules)
        better = other.errors(self.theory).sum() < own.errors(self.theory).sum() + spanning
        return [own, other] if better else [own]

    def _revised(self, everything: Evidence, afresh: bool, heed: Callable[[], None]) -> _Judged:
        judge = _Search(everything, self._rng, heed).judge
        best = judge(self.theory)
        for attempt in range(_RESTARTS if afresh else 1):
            start = self._blank if afresh else self.theory
            found = self._searched(start, everything, judge, heed, attempt if afresh else None)
            best = _Search.best([found], best)
            if best.cost < _SHORT or np.mean(found.errors > 0) > _HOPELESS:
                break
        return best

    def _searched(
        self,
        start: Theory,
        everything: Evidence,
        judge: Callable[[Theory], _Judged],
        heed: Callable[[], None],
        attempt: int | None,
    ) -> _Judged:
        """Climbs on a working set, to which the trials that it then fails are added."""
        best = now = judge(self.theory)
        longest = _FREE + _PER_TRIAL * len(self.trials)
        for done in range(_ROUNDS):
            failing = itertools.compress(everything.trials, now.errors)
            fresh = [trial for trial in failing if trial not in self._telling]
            if done and not fresh:
                break
            self._telling |= dict.fromkeys(self._rng.sample(fresh, min(len(fresh), _ADDED)))
            search = _Search(self._working_set(everything.wraps), self._rng, heed)
            found = search.climb(start, attempt == 0, bool(attempt), longest)
            now, start = judge(found.theory), found.theory
            best = _Search.best([now], best)
            if found.errors.any():
                break
        return best

    def _working_set(self, wraps: bool) -> Evidence:
        trials = list(self.trials.values())
        room = max(_WORKING_CELLS // len("".join(trials[0].before)), 2 * _ADDED)
        some = self._rng.sample(trials, min(len(trials), room))
        chosen = dict.fromkeys([*[*self._telling][-room:], *some])
        return Evidence(list(chosen), self._headings, self._batch, wraps)
