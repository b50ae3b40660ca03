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


def machine_file(states):
    rng = random.Random(71)
    edges = (
        f's{s} -> s{rng.randrange(states) if i else (s + 1) % states} [label="i{i}/o{output}"]\n'
        for s in range(states)
        for i, output in enumerate(rng.choices(range(4), k=5))
    )
    return write("machine.dot", f"digraph {{\n__start0 -> s0\n{''.join(edges)}}}\n")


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
}


def in_python(call):
    started = time.process_time()
    call()
    return time.process_time() - started


def as_command(arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run([sys.executable, "-m", "worldsdsl", *arguments], capture_output=True, check=True)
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
