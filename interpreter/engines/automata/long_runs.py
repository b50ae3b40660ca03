"""The last check of a model with chance: whether the box changes late in a run of one action.

Such a model is learned from short sessions, which no timer outlasts. A long run that it foresees
badly is repeated, and each late stretch is compared with the first by a G-test, state by state.
The comparison is of the box with itself, so a model's small errors raise no alarm.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf, log

from .conformance.suite import REPEATS
from .probe import Probe
from .protocol import Output
from .stochastic import StochasticMachine
from .trace import RESET

_STRETCH = 33  # moves; the first is about as long as the sessions that the model is learned from
_MOVES = 25_000  # enough for each action after each other one, with 13 of them
_LEAD = 8  # the most random moves before the repeats, to reach other states
_DOUBTS, _AGAIN = 3, 50  # so many doubtful runs are repeated, each so often
_DOUBTFUL, _SURE = 6, 14  # nats

_Counts = Counter[Output]
_Tally = defaultdict[int, defaultdict[int, _Counts]]  # by stretch, and by state


def late_change(probe: Probe, machine: StochasticMachine, rng: random.Random) -> str:
    """An account of the change, or nothing if none is found."""
    doubts = 0
    for word in _words(len(machine.actions), rng):
        if _misfit(_tally(probe, machine, word, 1), machine, word[-1]) < _DOUBTFUL:
            continue
        tally = _tally(probe, machine, word, _AGAIN)
        for stretch in sorted(tally)[1:]:
            if any(_gap(tally[0][node], late) > _SURE for node, late in tally[stretch].items()):
                lead = ", ".join(machine.actions[action] for action in word[:-REPEATS])
                return (
                    f"After a reset, {f'[{lead}] and ' * bool(lead)}some {stretch * _STRETCH} to "
                    f"{(stretch + 1) * _STRETCH} repeats of {machine.actions[word[-1]]}, the box "
                    "acts otherwise than before. It seems to hold a timer or a count that is too "
                    "long for this method, so the model holds only for short runs."
                )
        if (doubts := doubts + 1) == _DOUBTS:
            break
    return ""


def _words(actions: int, rng: random.Random) -> Iterator[list[int]]:
    """From the start, after each single move, and then after several, as far as the moves go."""
    firsts = rng.sample(range(actions), actions)
    for turn in range(min(4 * actions, max(1, _MOVES // (REPEATS * actions)))):
        lead = firsts[turn - 1 : turn] or rng.choices(firsts, k=turn and rng.randint(2, _LEAD))
        yield from (lead + [action] * REPEATS for action in range(actions))


def _tally(probe: Probe, machine: StochasticMachine, word: Sequence[int], runs: int) -> _Tally:
    """What the repeats show, until the model is lost."""
    trace, tally = probe.trace, _Tally(lambda: defaultdict(Counter))
    assert machine.start
    for _ in range(runs):
        node, outputs = machine.start.node, probe.run([RESET, *word])[1:]
        for time, (action, output) in enumerate(
            zip(word, outputs, strict=True), REPEATS - len(word)
        ):
            shown = tuple(trace.values[number] for number in trace.outputs[output])
            if time >= 0:
                tally[time // _STRETCH][node][shown] += 1
            nodes = {each.output: each.node for each in machine.transitions[node][action]}
            if shown not in nodes:
                break
            node = nodes[shown]
    return tally


def _misfit(tally: _Tally, machine: StochasticMachine, action: int) -> float:
    """How badly the model foresees the worst of the late stretches."""
    worst = 0.0
    for node, counts in (row for stretch in tally if stretch for row in tally[stretch].items()):
        chances = {each.output: p for each, p in machine.transitions[node][action].items()}
        worst = max(worst, _surprise([counts], chances))
    return worst


def _gap(early: _Counts, late: _Counts) -> float:
    both = early + late
    return _surprise([early, late], {shown: count / both.total() for shown, count in both.items()})


def _surprise(samples: Iterable[_Counts], chances: dict[Output, float]) -> float:
    """Half of G, less about twice what luck would give."""
    return -len(chances) + sum(
        count * log(count / counts.total() / chances[shown]) if shown in chances else inf
        for counts in samples
        for shown, count in counts.items()
    )
