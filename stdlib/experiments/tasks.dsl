# The three goals of Kapočiūtė-Dzikienė and Raškinis (2010), as tests of what `Boxes` shows.

def touch(a: Mask, b: Mask) = any(dilate(a, 4) & b)

# Of equally large clusters, the first in reading order.
def largest(m: Mask) -> Mask:
    let parts = components(m, 4)
    let sizes = [count(part) for part in parts]
    return parts[position(sizes, max(sizes))]

# F1: the agent is next to some tree.
def by_a_tree(p: Map) = touch(cells(p, "A"), cells(p, "T"))

# F2: the largest cluster of boxes is next to some tree.
def largest_by_a_tree(p: Map) = touch(largest(cells(p, "B")), cells(p, "T"))

def one_cluster(p: Map) = len(components(cells(p, "B"), 4)) == 1
