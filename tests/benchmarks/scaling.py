"""Each feature at a usual size and at ten times that, through Python and the command line.

Usage: python -m tests.benchmarks.scaling [FEATURE...]
"""

import contextlib
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import worldsdsl

WAREHOUSE = """
world Warehouse{tag}(aisles = 4, bays = 5):
    type Cell = grid(aisles, bays)
    state cart: Cell = (0, 0)
    state load: 0..4 = 0
    state lamp: bool = false
    action drive(d: Dir) when cart + d in Cell: cart += d
    action fetch when cart.col == bays - 1 and load < 4: load += 1
    action unload when cart == (0, 0): load = 0
    action switch: lamp = not lamp
    sensor place = cart
    sensor full = lamp and load == 4
    invariant load <= 4
    goal load == 4 and cart.row == aisles - 1
"""

ORCHARD = """
world Orchard:
    type Cell = grid(7, 9)
    type Thing = grass "." | picker "A" | crate "B" | tree "T"
    state field: Thing[Cell] = grass
    start:
        for thing in [picker, crate, crate, crate, tree, tree, tree]:
            choose c in Cell if field[c] == grass
            field[c] = thing
    action walk(d: Dir): rewrite field along d: picker grass -> grass picker
    sensor view = field
    goal any(dilate(cells(field, crate), 8) & cells(field, tree))
"""

CAROUSEL = """
world Carousel(seats = 10):
    type Seat = mod seats
    state taken: bool[Seat] = random
    action turn: taken = [taken[s + 1] for s in Seat]
    action trade: swap taken[0], taken[2]
    sensor gate = taken[1]
"""

TRAY = """
world Tray(slots = 3):
    type Paper = white | blue | pink
    state sheets: list[Paper, slots] = []
    action lay(sheet: Paper) when len(sheets) < slots: sheets = [sheet] + sheets
    action take: sheets = sheets[1:]
    sensor upper = sheets[0] if len(sheets) > 0 else none
"""

WEAR = """
world Wear(life = 2):
    state worn: 0..life = 0
    action work when worn < life:
        reward 1
        if chance(0.7): worn += 1
    action mend:
        reward -3
        worn = worn // 2
    sensor gauge = worn
"""


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def world_of(text, name, **arguments):
    """The world, and the name by which the command line knows it."""
    path = write(f"{name}.dsl", text)
    given = ", ".join(f"{key} = {value}" for key, value in arguments.items())
    return worldsdsl.load(path).world(name, **arguments), f"{path}:{name}({given})"


def warehouse(bays):
    return world_of(WAREHOUSE.format(tag=""), "Warehouse", aisles=20, bays=bays)


def experiment(text, *lines):
    return write("timed.dsl", f"{text}\nexperiment timed:\n" + "".join(f"  {x}\n" for x in lines))


def example_file(count):
    examples = worldsdsl.sample(world_of(ORCHARD, "Orchard")[0], count, seed=71)
    pairs = zip(examples.percepts, examples.labels.tolist(), strict=True)
    lines = (json.dumps({"grid": grid, "reward": label}) + "\n" for grid, label in pairs)
    return write("examples.jsonl", "".join(lines))


def machine_file(states, name="machine.dot", changes=0):
    rng = random.Random(71)
    edges = [
        f's{s} -> s{rng.randrange(states) if i else (s + 1) % states} [label="i{i}/o{output}"]\n'
        for s in range(states)
        for i, output in enumerate(rng.choices(range(4), k=5))
    ]
    for number in rng.sample(range(len(edges)), changes):
        edges[number] = edges[number].replace("/o", "/new")
    return write(name, f"digraph {{\n__start0 -> s0\n{''.join(edges)}}}\n")


def checking(worlds):
    path = write("many.dsl", "".join(WAREHOUSE.format(tag=n) for n in range(worlds)))
    return lambda: worldsdsl.load(path), ["check", path]


def compiling(actions):
    lines = "".join(
        f"    action a{n} when x != {n % 7}: x = x * {n + 2} + 1\n" for n in range(actions)
    )
    text = f"world Wide:\n    state x: mod 7 = 0\n{lines}    sensor zero = x == 0\n"
    path = experiment(text, "show plan(Wide, goal = false).states")
    return lambda: worldsdsl.load(path).world("Wide").transitions, ["run", path]


def sampling(examples):
    world, _ = world_of(ORCHARD, "Orchard")
    path = experiment(ORCHARD, f"show sample(Orchard, {examples}).size")
    return lambda: worldsdsl.sample(world, examples), ["run", path]


def analysing(states):
    world, target = warehouse(states // 200)
    return lambda: worldsdsl.analyse(world), ["analyse", target]


def learning_graphs(classes):
    world, target = world_of(CAROUSEL, "Carousel", seats=classes)
    return lambda: worldsdsl.learn(world.start()), ["learn", target]


def learning_machines(states):
    path = machine_file(states)
    return lambda: worldsdsl.learn(worldsdsl.load_dot(path).start()), ["learn", path]


def proving(classes):
    world, target = world_of(CAROUSEL, "Carousel", seats=classes)
    model = worldsdsl.learn(world.start())
    model.save("model.json")
    return lambda: worldsdsl.verify(model, world), ["verify", "model.json", target]


def inducing(examples):
    path = example_file(examples)
    loaded = worldsdsl.load_examples(path)
    return lambda: worldsdsl.induce(loaded.percepts, loaded.labels), ["induce", path]


def planning(states):
    world, _ = warehouse(states // 200)
    call = f"plan(Warehouse(aisles = 20, bays = {states // 200}))"
    path = experiment(WAREHOUSE.format(tag=""), f"expect {call}.reaches_goal")
    return lambda: worldsdsl.plan(world), ["run", path]


def loading_examples(examples):
    path = example_file(examples)
    few = worldsdsl.load_examples(path)
    worldsdsl.induce(few.percepts[:200], few.labels[:200]).save("concept.json")
    return lambda: worldsdsl.load_examples(path), ["classify", "concept.json", path]


def loading_machines(states):
    path = machine_file(states)
    return lambda: worldsdsl.load_dot(path), ["predict", path, "i0"]


def reporting(states):
    path = machine_file(states)
    machine = worldsdsl.load_dot(path)
    return lambda: worldsdsl.draw(machine).svg, ["export", path, "machine.html"]


def asking_of_the_past(states):
    path, never = machine_file(states), 'did("i1") and not once(did("i1") or did("i2"))'
    machine = worldsdsl.load_dot(path)
    return lambda: worldsdsl.plan(machine, never), ["plan", path, "--never", never]


def comparing(states):
    paths = machine_file(states), machine_file(states, "changed.dot", changes=3)
    old, new = map(worldsdsl.load_dot, paths)
    return lambda: worldsdsl.compare(old, new, all=True), ["compare", *paths, "--all"]


def exporting_worlds(states):
    machine = worldsdsl.load_dot(path := machine_file(states))
    return lambda: worldsdsl.save_world(machine, "out.dsl"), ["export", path, "out.dsl"]


def exporting_suites(states):
    machine = worldsdsl.load_dot(path := machine_file(states))
    return lambda: worldsdsl.save_suite(machine, "out.jsonl"), ["export", path, "out.jsonl"]


def relearning(states):
    paths = machine_file(states), machine_file(states, "changed.dot", changes=3)
    old, new = map(worldsdsl.load_dot, paths)
    command = ["learn", paths[1], "--from", paths[0]]
    return lambda: worldsdsl.learn(new.start(), start_from=old), command


def learning_registers(slots):
    world, target = world_of(TRAY, "Tray", slots=slots)
    options = {"method": "registers", "use_reset": True}
    command = ["learn", target, "--method", "registers", "--reset"]
    return lambda: worldsdsl.learn(world.start(), **options), command


def learning_chances(states):
    world, target = world_of(WEAR, "Wear", life=states - 1)
    options = {"method": "chance", "use_reset": True}
    command = ["learn", target, "--method", "chance", "--reset"]
    return lambda: worldsdsl.learn(world.start(), **options), command


def learning_logs(steps):
    box, rng = worldsdsl.load_dot(machine_file(20)).start(), random.Random(71)
    lines = ["session,input,output\n"]
    for step in range(steps):
        if step % 20 == 0:
            box.reset()
        box.act(action := rng.choice(box.actions))
        lines.append(f"{step // 20},{action},{box.sense('output')}\n")
    path = write("log.csv", "".join(lines))
    return lambda: worldsdsl.learn_log(path), ["learn", path]


def inducing_classes(rows):
    rng, lines = random.Random(71), ["weight,length,depth,fragile,label\n"]
    for _ in range(rows):
        weight, length, depth = (round(rng.uniform(0, 40), 1) for _ in range(3))
        fragile = rng.choice(["yes", "no"])
        label = "pallet" if weight > 25 else "crate" if fragile == "yes" and length > 9 else "bag"
        lines.append(f"{weight},{length},{depth},{fragile},{label}\n")
    path = write("parcels.csv", "".join(lines))
    examples = worldsdsl.load_examples(path, sensors=True)
    return lambda: worldsdsl.induce(examples, hold_back=True), ["induce", path, "--sensors"]


def inducing_grids(cells):
    rng, side = random.Random(71), round(cells**0.5)
    grids = [[rng.choices([0, 0, 0, 3, 5], k=side) for _ in range(side)] for _ in range(4)]
    pairs = [
        {"input": grid, "output": [[8 if n == 3 else n for n in row] for row in grid[::-1]]}
        for grid in grids
    ]
    path = write("task.json", json.dumps({"train": pairs[:3], "test": pairs[3:]}))
    examples = worldsdsl.load_examples(path)
    return lambda: worldsdsl.induce(examples), ["induce", path]


def solving(states):
    world, target = world_of(WEAR, "Wear", life=states - 1)
    command = ["solve", target, "--maximise", "reward", "--discount", "0.99"]
    return lambda: worldsdsl.solve(world, maximise="reward", discount=0.99), command


def planning_deep(states):
    world, target = warehouse(states // 200)
    return lambda: worldsdsl.plan(world, shortest=False), ["plan", target, "--any"]


def training(episodes):
    world, target = world_of(ORCHARD.replace("crate), 8", "picker), 4"), "Orchard")
    command = ["train", target, "--episodes", str(episodes)]
    return lambda: worldsdsl.train(world, episodes=episodes), command


FEATURES = {
    checking: (10, "worlds"),
    compiling: (50, "actions"),
    sampling: (200, "examples"),
    analysing: (2000, "states"),
    learning_graphs: (10, "classes"),
    learning_machines: (30, "states"),
    proving: (10, "classes"),
    inducing: (200, "examples"),
    planning: (20_000, "states"),
    loading_examples: (1000, "examples"),
    loading_machines: (200, "states"),
    reporting: (20, "states"),
    asking_of_the_past: (200, "states"),
    comparing: (200, "states"),
    exporting_worlds: (200, "states"),
    exporting_suites: (20, "states"),
    relearning: (30, "states"),
    learning_registers: (3, "slots"),
    learning_chances: (3, "states"),
    learning_logs: (10_000, "steps"),
    inducing_classes: (300, "rows"),
    inducing_grids: (64, "cells"),
    solving: (2000, "states"),
    planning_deep: (20_000, "states"),
    training: (15, "episodes"),
}


def in_python(call):
    started = time.process_time()
    call()
    return time.process_time() - started


def as_command(arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    done = subprocess.run([sys.executable, "-m", "worldsdsl", *arguments], capture_output=True)
    assert done.returncode == (arguments[0] == "compare"), done  # they are meant to differ
    return spent() - before


def measure(feature, size):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        call, arguments = feature(size)
        return min(in_python(call) for _ in range(2)), as_command(arguments)


def main(names):
    print("| Feature | Usual size | Python | x 10 | Ratio | Command | x 10 | Ratio |")
    print("|---|---|---|---|---|---|---|---|")
    for feature, (size, unit) in FEATURES.items():
        if names and feature.__name__ not in names:
            continue
        pairs = zip(measure(feature, size), measure(feature, 10 * size), strict=True)
        cells = " | ".join(f"{a:.3f} s | {b:.3f} s | {b / a:.1f}" for a, b in pairs)
        print(f"| {feature.__name__.replace('_', ' ')} | {size:,} {unit} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
