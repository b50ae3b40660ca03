# The first closing question of the 2010 paper: nearly all that an agent sees is unrewarded,
# so which of those examples should it keep? Each strategy but `all` has room for four.

from std.worlds.boxes import Boxes
from std.experiments.tasks import largest_by_a_tree

type Strategy = all | recent | mistakes | near_misses

experiment memory(strategy in Strategy, seed in 0..2):
    let learner = train(
        Boxes, goal = largest_by_a_tree(view), memory = strategy, capacity = 4, seed = seed
    )
    let exam = examine(learner, Boxes, seed = seed)
    let mistakes = sum(learner.mistakes)
    show learner.kept, learner.rebuilds, mistakes, exam.success
    expect exam.success >= 0.9
