"""Learning a machine from what was recorded, and saying how far to trust it."""

import random
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from math import floor
from typing import NamedTuple

from ....core.budget import Allowance
from ..model import Model
from . import homing, machines, noise, tuning
from .fitting import Fitter
from .growing import Graph
from .machines import Names, commonest
from .steps import Session, Steps

_SHOWN = 3  # examples in a note


class Log(NamedTuple):
    steps: Steps
    names: Names
    where: Callable[[int], str]  # a place in the user's terms, such as "line 7"


def learn_log(log: Log, rng: random.Random, allowance: Allowance) -> Model:
    steps = log.steps
    clashes, repeated = noise.contradictions(steps)
    sessions = [session for session in steps.sessions() if session]
    rng.shuffle(sessions)
    fitter = Fitter(steps, rng, allowance, len(steps) > tuning.LONG * len(sessions))
    tails = fitter.long and len(sessions) < tuning.SEVERAL
    kept, held = _split(sessions, tails)
    graph = fitter.first(kept, bool(clashes), repeated)
    accuracy = _accuracy(graph, steps.like(held), tails)
    graph = fitter.last(sessions, graph)
    by_chance = fitter.noisy and not steps.looks and noise.is_chance(graph)
    wrong = [] if by_chance or not noise.minority(graph) else [*_misses(graph, steps)]
    machine = (machines.stochastic if by_chance else machines.voted)(graph, log.names)
    notes = [_trust_note(accuracy, noise.thin(graph)), _clash_note(log, clashes)]
    notes += [_chance_note(by_chance, clashes), _miss_note(log, wrong), _spelling_note(log)]
    notes += [_start_note(graph, sessions)] if fitter.long else []
    return Model(
        *(machine, fitter.stop, "log", len(steps), len(steps)),
        note="\n".join(filter(None, notes)),
        limit="time" if fitter.stop == "budget" else None,
        glitches=len(wrong) if fitter.noisy else 0,
        accuracy=accuracy,
        thin=noise.thin(graph),
    )


def _split(sessions: list[Session], tails: bool) -> tuple[list[Session], list[Session]]:
    """A tenth is held back: of the sessions, or else of each long one."""
    if tails:
        cuts = [(session, len(session) - len(session) // 10) for session in sessions]
        return [each[:cut] for each, cut in cuts], [each[cut:] for each, cut in cuts]
    held = min(len(sessions) - 1, -(-len(sessions) // 10), tuning.MOST_HELD)
    return sessions[held:], sessions[:held]


def _guesses(graph: Graph, session: Session, state: int, vote: bool) -> Iterator[int | None]:
    """The likeliest symbol at each step. Unless there was a vote, it follows what was seen."""
    targets, pairs = graph.targets, graph.steps.pairs
    for symbol in session:
        row = graph.states[state].rows.get(pairs[symbol][0]) if state >= 0 else None
        yield (guess := commonest(row) if row else None)
        if pairs[symbol][0] not in graph.steps.looks:
            taken = symbol if not vote and (state, symbol) in targets else guess
            state = -1 if taken is None else targets.get((state, taken), -1)


def _accuracy(graph: Graph, held: Steps, tails: bool) -> float | None:
    vote, looks, right = not noise.is_chance(graph), held.looks, []
    runs = homing.pieces(held, graph) if tails else ((graph.start, s) for s in held.sessions())
    for state, session in runs:
        if state is not None or len(session) > tuning.LONG:  # else too short to find its place in
            guesses = _guesses(graph, session, -1 if state is None else state, vote)
            scored = zip(session, guesses, strict=True)
            right += [s == guess for s, guess in scored if not looks or held.pairs[s][0] in looks]
    return sum(right) / len(right) if right else None


def _misses(graph: Graph, steps: Steps) -> Iterator[tuple[int, int]]:
    """Each place where the vote went against the log, with the symbol that won."""
    for start, session in zip(steps.starts, steps.sessions(), strict=True):
        for place, guess in enumerate(_guesses(graph, session, graph.start, vote=True), start):
            if guess is not None and guess != steps.symbols[place]:
                yield place, guess


def _said(log: Log, symbol: int) -> str:
    output = log.names.outputs[log.steps.pairs[symbol][1]]
    return f"{output[0] if len(output) == 1 else output!r:.40}"


def _listed(items: Sequence[str], count: int) -> str:
    return "; ".join(items) + (f"; and {count - len(items):,} more." if count > len(items) else ".")


def _trust_note(accuracy: float | None, thin: float) -> str:
    share = f"{floor(1000 * (accuracy or 0)) / 10:g}% right on what was held back"
    scored = "The log is too short to hold any back" if accuracy is None else share
    return f"{scored}; {thin:.0%} of the transitions were seen fewer than {tuning.FEW} times."


def _start_note(graph: Graph, sessions: list[Session]) -> str:
    """A few long sessions show every transition often, but the start hardly at all."""

    def fits(state: int | None, session: Session) -> bool:
        for symbol in session[: tuning.PIECE]:
            state = None if state is None else graph.targets.get((state, symbol))
        return state is not None

    count = sum(all(fits(state, each) for each in sessions) for state in range(len(graph.states)))
    guess = f"The log could begin in any of {count} states, so the model's start is a guess."
    return guess if count > 1 else ""


def _clash_note(log: Log, clashes: list[tuple[int, int]]) -> str:
    def told(place: int) -> str:
        return f"{log.where(place)} has {_said(log, log.steps.symbols[place])}"

    examples = [f"{told(one)}, but {told(other)}" for one, other in clashes[:_SHOWN]]
    listed = _listed(examples, len(clashes))
    return f"The log contradicts itself. After the same steps, {listed}" if clashes else ""


def _chance_note(by_chance: bool, clashes: list[tuple[int, int]]) -> str:
    if not by_chance:
        return ""
    if clashes:
        return "That looks like chance, or state that shows too seldom, so the model has chances."
    return "No small machine fits the log: it is too short, or shows chance. This one has chances."


def _miss_note(log: Log, wrong: list[tuple[int, int]]) -> str:
    examples = [
        f"{log.where(place)} has {_said(log, log.steps.symbols[place])}, not {_said(log, guess)}"
        for place, guess in wrong[:_SHOWN]
    ]
    return f"Outvoted by the rest of the log: {_listed(examples, len(wrong))}" if wrong else ""


def _spelling_note(log: Log) -> str:
    """A box may well tell `GET` from `get`, so neither is corrected."""
    first: dict[str, str] = {}
    pairs = []
    for name in log.names.actions:
        other = first.setdefault(unicodedata.normalize("NFKC", name).casefold().strip(" ."), name)
        pairs += [f"{other!r:.40} and {name!r:.40}"] * (other != name)
    listed = _listed(pairs[:_SHOWN], len(pairs))
    return f"These are taken for different inputs: {listed}" if pairs else ""
