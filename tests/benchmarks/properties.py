"""Models put to work: written as worlds, asked about the past, and compared.

python -m tests.benchmarks.properties FOLDER_OF_DOT_FILES
"""

import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from aalpy.utils import bisimilar, load_automaton_from_file

from worldsdsl import compare, load, load_dot, plan, save_dot, save_world, verify
from worldsdsl.engines.automata.machine import Arrival, StateMachine


def timed(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


def random_machine(states, rng):
    def arrival():
        return Arrival(rng.randrange(states), (str(rng.randrange(8)),))

    first = Arrival(0, (None,))
    rows = [[arrival() for _ in "abcd"] for _ in range(states)]
    return StateMachine(tuple("abcd"), ("output",), rows, first, first)


def row(title, machine, folder):
    """The rival differs in one output of the last state."""
    *rows, (first, *rest) = machine.transitions
    rival = replace(machine, transitions=[*rows, [first._replace(output=("new",)), *rest]])
    save_dot(machine, one := folder / "one.dot")
    save_dot(rival, other := folder / "other.dot")
    ours = load_dot(one), load_dot(other)
    theirs = [load_automaton_from_file(path, "mealy") for path in (one, other)]
    _, exporting = timed(save_world, machine, path := folder / "learned.dsl")
    verdict, proving = timed(verify, machine, load(path).world("Learned"), timeout=600)
    a, b = machine.actions[:2]
    event = f'since(not did("{a}"), did("{b}")) and not once(did("{b}"))'
    never, asking = timed(plan, ours[0], event)
    found, comparing = timed(compare, *ours, all=True)
    _, first_only = timed(compare, *ours)
    _, peer = timed(bisimilar, *theirs, return_cex=True)
    assert verdict.proved and never.stop == "impossible" and len(found) == 1
    lines = len(path.read_text(encoding="utf-8").splitlines())
    times = (
        f"{1000 * each:.1f}" for each in (exporting, proving, asking, comparing, first_only, peer)
    )
    print(f"| {title} | {machine.states:,} | {lines:,} | {' | '.join(times)} |", flush=True)


def main():
    print("| Machine | States | Lines | Export, ms | Prove | Never | All | First | AALpy's first |")
    print("|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(Path(sys.argv[1]).rglob("*.dot")):
            row(path.stem, load_dot(path).machine, Path(folder))
        for states in (400, 4000):
            save_dot(random_machine(states, random.Random(0)), path := Path(folder, "random.dot"))
            row("random", load_dot(path).machine, Path(folder))


if __name__ == "__main__":
    main()
