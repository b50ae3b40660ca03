# The second closing question of the 2010 paper: which operators do its tasks really need?
# `needed` leaves out each operator in turn, and then looks for a minimal sufficient set.

from std.operators import Induce2010
from std.worlds.boxes import Boxes
from std.experiments.tasks import by_a_tree, largest_by_a_tree, one_cluster

experiment needed_operators:
    let yard = Boxes(rows = 8, cols = 8, boxes = 6, trees = 3)
    let tasks = [
        sample(yard, 300, label = by_a_tree(view)),
        sample(yard, 300, label = largest_by_a_tree(view)),
        sample(Boxes(boxes = 4), 300, label = one_cluster(view)),
    ]
    let needs = needed(tasks, Induce2010)
    expect len(needs.unsolved) == 0
