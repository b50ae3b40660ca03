"""Plans over worlds and learned models, and the agent beside tabular Q-learning.

python -m tests.benchmarks.agent [--full] [--only PART] [SHARED]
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
from tests.automata.worlds import GridWorld
from worldsdsl.check.maps import levels_of
from worldsdsl.core.budget import Budget

FEWEST_MOVES = [23, 44, 21, 30, 28, 49, 29, 31, 32, 22]
MOVERS = [(name, 10) for name in ("Patrol", "Gravity", "Ice", "KeyDoor")]
MOVERS += [("KeyDoor", 0), ("OneBox", 0)]
MOVERS += [(name, 10) for name in ("Crossing", "Balloons", "Bouncer")]
OTHERS = ["Sinker", "Blinker", "Conveyor", "Chain", "Switch", "Wildfire", "Weather", "Wrap", "Twin"]
OTHERS += ["Curling", "Teleport", "Chaser", "Quake"]
FIRST_SEED = 2000
LAYOUTS = 50
POLICY_MOVES = 30
DISCOUNT = 0.95
PATIENCE = 3600  # seconds, so that a busy machine changes no score


def table(rows):
    head = next(rows)
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def timed(call, *arguments, **options):
    began = time.process_time()
    return call(*arguments, **options), time.process_time() - began


def boxoban(data, seeds):
    sokoban = worldsdsl.load("std.worlds.sokoban")
    levels = levels_of((data / "sokoban/boxoban_unfiltered.txt").read_text())
    yield "Level", "Moves", "Known fewest", "States", "CPU s", "Peak MB so far"
    for number, level in enumerate(levels):
        plan, seconds = timed(worldsdsl.plan, sokoban.world("Sokoban", level=level))
        moves = len(plan.actions) if plan.reaches_goal else plan.stop
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        yield number, moves, FEWEST_MOVES[number], f"{plan.states:,}", f"{seconds:.2f}", peak


def colour_plans(seed):
    """For each colour: whether the plain Python box came to show it, and in how many moves."""
    box = GridWorld(seed=seed)
    model, (sensor,) = worldsdsl.learn(box, seed=seed), box.sensors
    for colour in sorted(set(model.state) - {box.sense(sensor)}):
        plan = worldsdsl.plan(model, {sensor: colour}, box=box)
        yield box.sense(sensor) == colour, len(plan.actions)


def cube_plans(rng):
    """For 20 views: whether the cube came to show it, as soon as a plan over its text would."""
    cube = worldsdsl.load("std.worlds.rubiks_cube").world("RubiksCube")
    box, scrambled = cube.start(), cube.start()
    model = worldsdsl.learn(box, seed=FIRST_SEED)
    for _ in range(20):
        for action in rng.choices(cube.actions, k=100):
            scrambled.act(action)
        view = {sensor: scrambled.sense(sensor) for sensor in cube.sensors}
        fewest = len(worldsdsl.plan(cube, view, box=box.fork(0)).actions)
        plan = worldsdsl.plan(model, view, box=box)
        yield plan.reaches_goal and len(plan.actions) == fewest, len(plan.actions)


def output_plans(path):
    """For each output: whether the true machine gave it, after the fewest inputs possible."""
    box = worldsdsl.load_dot(path).start()
    model = worldsdsl.learn(box, seed=FIRST_SEED, use_reset=True)
    for output, fewest in reference.fewest_inputs(path).items():
        box.reset()
        model.state = model.machine.start
        moves = len(worldsdsl.plan(model, {"output": output}, box=box).actions)
        yield (box.sense("output"), moves) == (output, fewest), moves


def models(data, seeds):
    trials = {"Grid World, 5 x 5": [each for seed in seeds[:5] for each in colour_plans(seed)]}
    trials["Rubik's Cube"] = list(cube_plans(random.Random(FIRST_SEED)))
    for path in sorted(data.glob("automata/MQTT/*.dot")):
        trials[f"MQTT, {path.name.partition('_')[0]}"] = list(output_plans(path))
    yield "Model learned from", "Goals", "Met", "Longest plan"
    for name, results in trials.items():
        met, lengths = zip(*results, strict=True)
        yield name, len(met), sum(met), max(lengths)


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
    rng = random.Random(seed)
    exam, seconds = timed(worldsdsl.examine, agent, world, LAYOUTS, seed, timeout=PATIENCE)
    tried = [(plan.frames[0]["view"], plan.actions) for plan in exam.plans]
    shown = {frame for episode in agent.episodes + agent.checks for frame in episode.frames}
    assert len({grid for grid, _ in tried if not goal(grid)} - shown) == LAYOUTS
    return (
        sum(goal(reference.after(grid, actions)) for grid, actions in tried) / LAYOUTS,
        sum(policy_reaches(values, grid, goal, POLICY_MOVES, rng) for grid, _ in tried) / LAYOUTS,
        sum(policy_reaches({}, grid, goal, POLICY_MOVES, rng) for grid, _ in tried) / LAYOUTS,
        statistics.mean(len(actions) for _, actions in tried),
        seconds / LAYOUTS,
        exam.unsolvable,
    )


def agents(data, seeds):
    boxes = worldsdsl.load("std.worlds.boxes")
    worlds = {size: boxes.world("Boxes", rows=size, cols=size) for size in (6, 8)}
    yield (
        *("Goal", "Board", "Agent", "Worst seed", "Q-learning", "Random moves"),
        *("Unsolvable", "Plan length", "CPU ms a plan"),
    )
    summaries = []
    for name, (text, goal) in reference.GOALS.items():
        lives, results = [], defaultdict(list)
        for seed in seeds:
            agent, seconds = timed(worldsdsl.train, worlds[6], text, seed, timeout=PATIENCE)
            values, rng = q_table(agent.episodes + agent.checks), random.Random(seed)
            starts = [episode.frames[0] for episode in agent.episodes]
            recalled = [policy_reaches(values, grid, goal, POLICY_MOVES, rng) for grid in starts]
            early, late = sum(agent.mistakes[:10]), sum(agent.mistakes[-10:])
            lives.append((agent.moves, early, late, seconds, statistics.mean(recalled)))
            for size, world in worlds.items():
                results[size].append(scores(agent, values, world, goal, seed))
        for size, rows in results.items():
            ours, theirs, chance, moves, seconds, _ = means(rows)
            shares = (f"{share:.1%}" for share in (ours, min(rows)[0], theirs, chance))
            cost = sum(row[-1] for row in rows), f"{moves:.1f}", f"{seconds * 1000:.0f}"
            yield name, f"{size} x {size}", *shares, *cost
        summaries.append((name, *means(lives)))
    print()
    for name, moves, early, late, seconds, recalled in summaries:
        print(
            f"{name}: training takes {moves:,.0f} moves and {seconds:.1f} CPU s; {early:.1f} "
            f"mistakes in the first ten episodes, {late:.1f} in the last ten. "
            f"Q-learning solves {recalled:.0%} of the training starts."
        )


def means(rows):
    return map(statistics.mean, zip(*rows, strict=True))


def deadly(data, seeds):
    program = worldsdsl.load(Path(reference.__file__).with_name("deadly.dsl"))
    yield "World", "Agent", "Worst seed", "Stops foreseen", "False alarms", "CPU s to train"
    for name in ("Lava", "Snakes", "Roof", "Traps", "Mines", "Thorns", "Moat"):
        world, rows = program.world(name), []
        for seed in seeds:
            agent, seconds = timed(worldsdsl.train, world, seed=seed, timeout=PATIENCE)
            exam = worldsdsl.examine(agent, world, LAYOUTS, seed, timeout=PATIENCE)
            rows.append((exam.success, *alarms(agent, world), seconds))
        success, foreseen, false, seconds = means(rows)
        shares = (f"{share:.1%}" for share in (success, min(rows)[0], foreseen, false))
        yield name, *shares, f"{seconds:.1f}"


def alarms(agent, world):
    """Of the first moves from 100 starts that stop, and of the others: the share expected to."""
    expected = defaultdict(list)
    for start in range(100):
        for action in world.actions:
            box = world.start(start)
            alarm = agent.rules.ends(box.sense("view"), action)
            box.act(action)
            expected[box.stopped].append(alarm)
    return statistics.mean(expected[True]), statistics.mean(expected[False])


def movers(data, seeds):
    """Trained on 6 x 6. The saved program is run beside the true world, from its starts."""
    program = worldsdsl.load(Path(reference.__file__).with_name("movers.dsl"))
    yield (
        "World",
        "Taught",
        "6 x 6",
        "9 x 9",
        "Worst",
        "Lines",
        "Wrong of 100,000",
        "CPU s to train",
    )
    for name, taught in MOVERS:
        rows, other = [], name + "Mirror" * (name == "KeyDoor")
        for seed in seeds[:5]:
            options = {"seed": seed, "taught": taught, "timeout": PATIENCE}
            agent, seconds = timed(worldsdsl.train, program.world(name), **options)
            worlds = [program.world(other, n=n) for n in (6, 9)]
            exams = [
                worldsdsl.examine(agent, w, 30, seed, timeout=PATIENCE).success for w in worlds
            ]
            wrong = sum(disagreements(agent, each, 50_000) for each in worlds)
            rows.append((*exams, min(exams), len(str(agent.rules).splitlines()), wrong, seconds))
        small, large, worst, lines, wrong, seconds = zip(*rows, strict=True)
        shares = (f"{n:.0%}" for n in (statistics.mean(small), statistics.mean(large), min(worst)))
        yield name, taught, *shares, max(lines), max(wrong), f"{statistics.mean(seconds):.1f}"


def others(data, seeds):
    yield from _learned_or_doubted("movers.dsl", OTHERS, seeds)


def everyday(data, seeds):
    yield from _learned_or_doubted("everyday.dsl", None, seeds)


def unseen(data, seeds):
    yield from _learned_or_doubted("unseen.dsl", None, seeds)


def _learned_or_doubted(file, names, seeds):
    """A run is exact if no move of 10,000 differs, half of them on 9 x 9."""
    program = worldsdsl.load(Path(reference.__file__).with_name(file))
    yield "World", "Exact", "Wrong, with a note", "Wrong, with none", "Most wrong then", "CPU s"
    for name in names or program.worlds:
        worlds, runs = [program.world(name, n=n) for n in (6, 9)], []
        for seed in seeds[:5]:
            options = {"seed": seed, "taught": 0 if worlds[0].stochastic else 10}
            agent, seconds = timed(worldsdsl.train, worlds[0], timeout=PATIENCE, **options)
            wrong = sum(disagreements(agent, each, 5000) for each in worlds)
            runs.append((wrong, agent.note, seconds))
        exact = sum(not wrong for wrong, _, _ in runs)
        silent = [wrong for wrong, note, _ in runs if wrong and not note]
        counts = exact, len(runs) - exact - len(silent), len(silent), max(silent, default=0)
        yield name, *counts, f"{statistics.mean(run[2] for run in runs):.1f}"


def disagreements(agent, world, moves):
    """Moves after which the two differ, in runs of at most 100."""
    program = worldsdsl.Program("learned.dsl", {"learned.dsl": agent.program()})
    learned = program.world("Learned", level=world.start().sense("view"))
    rng, wrong = random.Random(0), 0
    while moves > 0:
        state = world.initial(rng.choice)
        twin = (state[0], *learned.start().state[1:])
        for action in rng.choices(world.actions, k=100):
            state, _ = world.transition(state, action, rng.choice)
            twin, moves = learned.step(twin, action), moves - 1
            differ = (state[0], world.stopped(state)) != (twin[0], learned.stopped(twin))
            wrong += differ
            if differ or world.stopped(state):
                break
    return wrong


def deep(data, seeds):
    puzzle = worldsdsl.load("std.worlds.sliding_puzzle").world
    fifteen = puzzle("SlidingPuzzle", rows=4, cols=4, scramble=2000)
    sokoban = worldsdsl.load("std.worlds.sokoban").world
    levels = levels_of((data / "sokoban/boxoban_unfiltered.txt").read_text())
    jobs = {
        "15-puzzles": [(fifteen, FIRST_SEED + n) for n in range(20)],
        "Boxoban": [(sokoban("Sokoban", level=level), 0) for level in levels],
    }
    yield "Puzzles", "Solved", "States", "Most CPU s", "Mean length"
    for name, each in jobs.items():
        runs = [timed(worldsdsl.plan, world, seed=seed, shortest=False) for world, seed in each]
        plans, seconds = zip(*runs, strict=True)
        solved = [len(plan.actions) for plan in plans if plan.reaches_goal]
        cost = f"{sum(plan.states for plan in plans):,}", f"{max(seconds):.1f}"
        yield name, f"{len(solved)} of {len(plans)}", *cost, round(statistics.mean(solved))


def policies(data, seeds):
    world = worldsdsl.load(Path(reference.__file__).with_name("chance.dsl")).world
    yield "World", "Maximise", "States", "Value", "Error", "CPU s", "Peak MB so far"
    for subject, options in [
        (worldsdsl.load("std.worlds.frozen_lake").world("FrozenLake"), {}),
        (worldsdsl.load("std.worlds.taxi").world("Taxi"), {"maximise": "reward"}),
        (world("Blackjack"), {"maximise": "reward"}),
        (world("Ruin", n=100_000, purse=25_000), {}),
        (world("Corridor", n=200_000), {"maximise": "reward"}),
        (world("Queues", n=100), {"maximise": "reward", "discount": 0.9999}),
        (world("Field", n=200), {"maximise": "reward"}),
        (world("Field", n=1000), {}),
        (world("Race"), {}),
        (world("Race"), {"maximise": "reward"}),
    ]:
        found, seconds = timed(worldsdsl.solve, subject, timeout=PATIENCE, **options)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        figures = f"{found.states:,}", f"{found.value:.7g}", f"{found.error:.1g}", f"{seconds:.1f}"
        yield subject.title, found.maximise, *figures, peak
        del found


def scaling(data, seeds):
    boxes = worldsdsl.load("std.worlds.boxes")
    small, large = boxes.world("Boxes"), boxes.world("Boxes", rows=8, cols=8, boxes=4)
    vault = worldsdsl.load(Path(reference.__file__).with_name("worlds.dsl")).world("Vault")
    agent = worldsdsl.train(small, seed=FIRST_SEED, episodes=10)
    wide = ("A" + "." * 15, *["." * 16, "..B.....B.....B."] * 2)  # no goal within the limits
    jobs = {
        "`plan`, states met": (30_000, lambda n: worldsdsl.plan(large, "false", max_states=n)),
        "The agent's plan, states met": (30_000, lambda n: agent.plan(wide, Budget(states=n))),
        "`sample`, `Boxes`": (200, lambda n: worldsdsl.sample(small, n)),
        "`sample`, a rare label": (200, lambda n: worldsdsl.sample(large, n)),
        "`sample`, a label that only search finds": (500, lambda n: worldsdsl.sample(vault, n)),
        "`train`, episodes": (10, lambda n: worldsdsl.train(small, episodes=n, taught=3)),
    }
    yield "Job", "Usual size", "CPU s", "At ten times the size", "Ratio"
    for name, (size, job) in jobs.items():
        job(10)  # compiles the world
        (_, usual), (_, tenfold) = timed(job, size), timed(job, 10 * size)
        yield name, f"{size:,}", f"{usual:.2f}", f"{tenfold:.2f}", f"{tenfold / usual:.1f}"


PARTS = {
    "boxoban": boxoban,
    "models": models,
    "agent": agents,
    "deadly": deadly,
    "movers": movers,
    "others": others,
    "everyday": everyday,
    "unseen": unseen,
    "deep": deep,
    "policies": policies,
    "scaling": scaling,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--full", action="store_true", help="20 seeds, not 3")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    data = options.shared / "data"
    seeds = range(FIRST_SEED, FIRST_SEED + (20 if options.full else 3))
    for name in [options.only] if options.only else PARTS:
        if name in ("boxoban", "models", "deep") and not data.is_dir():
            print(f"{name} is skipped: there is no {data}\n")
        else:
            table(PARTS[name](data, seeds))


if __name__ == "__main__":
    main()
