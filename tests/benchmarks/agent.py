"""The planner on Boxoban, and the agent beside tabular Q-learning with the same experience.

python -m tests.benchmarks.agent [--full] [--only boxoban|agent] [SHARED]
"""

import argparse
import random
import resource
import statistics
import time
from collections import defaultdict
from pathlib import Path

import worldsdsl
from tests.agent import reference
from worldsdsl.check.maps import levels_of

FEWEST_MOVES = [23, 44, 21, 30, 28, 49, 29, 31, 32, 22]
FIRST_SEED = 1000
LAYOUTS = 50
POLICY_MOVES = 30
DISCOUNT = 0.95


def table(head, rows):
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def boxoban(path):
    sokoban = worldsdsl.load("std.worlds.sokoban")
    for number, level in enumerate(levels_of(path.read_text())):
        began = time.process_time()
        plan = worldsdsl.plan(sokoban.world("Sokoban", level=level))
        seconds = time.process_time() - began
        moves = len(plan.actions) if plan.reaches_goal else plan.stop
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        yield number, moves, FEWEST_MOVES[number], f"{plan.states:,}", f"{seconds:.2f}", peak


def q_table(episodes):
    """The world is deterministic, so the step size is 1; moves are replayed until it settles."""
    moves = {
        (grid, action): (following, rewarded)
        for each in episodes
        for grid, action, following, rewarded in zip(
            each.frames, each.actions, each.frames[1:], each.rewards[1:], strict=False
        )
    }
    values, changed = defaultdict(dict), True
    while changed:
        changed = False
        for (grid, action), (following, rewarded) in moves.items():
            value = 1.0 if rewarded else DISCOUNT * max(values[following].values(), default=0.0)
            changed |= values[grid].get(action) != value
            values[grid][action] = value
    return values


def policy_reaches(values, grid, goal, limit, rng):
    """Greedy, with ties broken at random."""
    for _ in range(limit):
        known = values.get(grid, {})
        action = max(reference.ACTIONS, key=lambda each: (known.get(each, 0.0), rng.random()))
        if goal(grid := reference.step(grid, action)):
            return True
    return False


def scores(agent, values, world, goal, seed):
    """Success is judged by the plain Python world, not by the examiner."""
    rng, began = random.Random(seed), time.process_time()
    plans = worldsdsl.examine(agent, world, LAYOUTS, seed).plans
    seconds = time.process_time() - began
    tried = [(plan.frames[0]["view"], plan.actions) for plan in plans]
    return (
        sum(goal(reference.after(grid, actions)) for grid, actions in tried) / LAYOUTS,
        sum(policy_reaches(values, grid, goal, POLICY_MOVES, rng) for grid, _ in tried) / LAYOUTS,
        sum(policy_reaches({}, grid, goal, POLICY_MOVES, rng) for grid, _ in tried) / LAYOUTS,
        statistics.mean(len(actions) for _, actions in tried),
        seconds / LAYOUTS,
    )


def agents(seeds):
    boxes = worldsdsl.load("std.worlds.boxes")
    worlds = {size: boxes.world("Boxes", rows=size, cols=size) for size in (6, 8)}
    for name, (text, goal) in reference.GOALS.items():
        training, results = [], defaultdict(list)
        for seed in seeds:
            began = time.process_time()
            agent = worldsdsl.train(worlds[6], text, seed)
            training.append(time.process_time() - began)
            values = q_table(agent.episodes)
            for size, world in worlds.items():
                results[size].append(scores(agent, values, world, goal, seed))
        for size, rows in results.items():
            ours, theirs, chance, moves, seconds = map(statistics.mean, zip(*rows, strict=True))
            shares = (f"{share:.1%}" for share in (ours, min(rows)[0], theirs, chance))
            cost = f"{moves:.1f}", f"{seconds * 1000:.0f}", f"{statistics.mean(training):.1f}"
            yield name, f"{size} x {size}", *shares, *cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--full", action="store_true", help="20 seeds, not 5")
    parser.add_argument("--only", choices=["boxoban", "agent"])
    options = parser.parse_args()
    levels = options.shared / "data/sokoban" / "boxoban_unfiltered.txt"
    if options.only != "agent" and levels.exists():
        table(["Level", "Moves", "Known fewest", "States", "CPU s", "Peak MB"], boxoban(levels))
    elif options.only != "agent":
        print(f"Boxoban is skipped: there is no {levels}\n")
    if options.only != "boxoban":
        head = ["Goal", "Board", "Agent", "Worst seed", "Q-learning", "Random moves"]
        seeds = range(FIRST_SEED, FIRST_SEED + (20 if options.full else 5))
        table([*head, "Plan length", "ms a plan", "Training s"], agents(seeds))


if __name__ == "__main__":
    main()
