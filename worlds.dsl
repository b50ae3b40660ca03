# A tour of worldsdsl. Run it with `dsl run worlds.dsl`.

from std.worlds.car_radio import CarRadio
from std.worlds.grid_world import GridWorld
from std.worlds.rubiks_cube import RubiksCube
from std.worlds.boxes import Boxes
from std.operators import Induce2010


# PART ONE. Learning how a world works (Rivest and Schapire, 1987)
#
# A world has state, actions that change it, and sensors that show a part of it. The Little
# Prince's planet is four steps around, with a volcano on one side and a rose on the other.

world LittlePrince:
    state place: mod 4 = 0
    state clockwise: bool = true
    def stride = 1 if clockwise else -1
    action forward: place += stride
    action backward: place -= stride
    action turn: clockwise = not clockwise
    sensor volcano = place == 1
    sensor rose = place == 3

# The learner sees none of that text. It presses the buttons and reads the sensors, and can never
# start again. It asks questions such as "if I step forward, do I see the rose?", called tests.
# The number of tests that really differ is the world's diversity, and their answers make a model.
# `verify` then reads the text, and proves the model right for every sequence of moves.

experiment little_prince:
    let model = learn(LittlePrince)
    expect model.diversity == 4
    expect verify(model, LittlePrince).proved

# The radio's two presets are hidden until they are recalled.

experiment car_radio:
    let model = learn(CarRadio)
    expect model.diversity == 9
    expect verify(model, CarRadio).proved

# Diversity can be tiny beside the number of states: here 27 against 10^11 ...

experiment grid_world:
    let model = learn(GridWorld)
    expect model.diversity == 27
    expect verify(model, GridWorld).proved

# ... and here 54 against 10^19. The learner finds the cube's 54 tiles, having seen only three.

experiment rubiks_cube:
    let model = learn(RubiksCube)
    expect model.diversity == 54
    expect verify(model, RubiksCube).proved


# PART TWO. Learning what is rewarded (Kapočiūtė-Dzikienė and Raškinis, 2010)
#
# In `Boxes` an agent (A) moves among boxes (B) and trees (T), and sees the whole board. From
# boards labelled good or bad, `induce` builds a concept out of operators. `sample` draws the
# boards, and never draws the same one twice in an experiment, so the scores are on unseen ones.

# The world's own goal: the boxes form one cluster. It ends "solved" only if the examples are enough
# to rule out luck; with a dozen, it would be "unsure".

experiment one_cluster:
    let concept = induce(sample(Boxes, 200), Induce2010)
    expect concept.stop == "solved"
    expect accuracy(concept, sample(Boxes, 1000)) >= 0.99

# The paper's F1: the agent is next to some tree. A label is read inside the world.

def beside(a: Mask, b: Mask) = any(c + d in b for c in a for d in Dir)
def f1(p: Map) = beside(cells(p, "A"), cells(p, "T"))

experiment next_to_a_tree:
    let concept = induce(sample(Boxes, 200, label = f1(view)), Induce2010)
    expect accuracy(concept, sample(Boxes, 1000, label = f1(view))) >= 0.99

# The paper's F2: the largest cluster of boxes is next to some tree.

def largest(m: Mask) -> Mask:
    let parts = components(m, 4)
    let sizes = [count(part) for part in parts]
    return parts[position(sizes, max(sizes))]

def f2(p: Map) = beside(largest(cells(p, "B")), cells(p, "T"))

experiment largest_cluster_by_a_tree:
    let yard = Boxes(rows = 8, cols = 8, boxes = 7, trees = 3)
    let concept = induce(sample(yard, 200, label = f2(view)), Induce2010)
    expect accuracy(concept, sample(yard, 1000, label = f2(view))) >= 0.99

# Operators are text too, and yours run as fast as the paper's. These two see along a line.

operators Sightlines extends Induce2010:
    op Rows(m: Mask) -> Mask = flood(m, east) | flood(m, west)
    op Columns(m: Mask) -> Mask = flood(m, north) | flood(m, south)

def level_with_a_tree(p: Map) = any(a.row == t.row for a in cells(p, "A") for t in cells(p, "T"))

experiment same_row:
    let concept = induce(sample(Boxes, 200, label = level_with_a_tree(view)), Sightlines)
    expect accuracy(concept, sample(Boxes, 1000, label = level_with_a_tree(view))) >= 0.99


# PART THREE. Acting on what was learned
#
# `plan` finds the fewest moves to a goal, and replays them in the true world. Here it searches
# nothing but a learned model, for a way to bring three chosen colours into view on the cube.

experiment plan_on_a_model:
    let model = learn(RubiksCube)
    let route = plan(model, goal = corner == red and edge == white and centre == blue)
    expect route.reaches_goal

# The whole loop. The agent starts with the names of its twelve actions, and is told only the
# board and whether it is rewarded. A teacher leads three episodes; after that it follows its own
# plans. Each mistake makes it rewrite a rule or rebuild its concept, so the mistakes die away.
# Compare what it prints with stdlib/worlds/boxes.dsl, which it never read.
#
# Last comes an exam, on boards larger than any it has seen: one plan each, and no more learning.

experiment whole_loop:
    let learner = train(Boxes, taught = 3, episodes = 12)
    let early_mistakes = sum(learner.mistakes[i] for i in 0..5)
    let late_mistakes = sum(learner.mistakes[i] for i in 6..11)
    expect late_mistakes < early_mistakes
    let exam = examine(learner, Boxes(rows = 7, cols = 7), layouts = 10)
    expect exam.success >= 0.9
