"""The fewest moves to a goal, by breadth-first search (Moore 1959), in `breadth_first.py`.

It knows nothing of any one world. Each level is met whole before the next, so the first goal is a
nearest one. Moves and the goal take a batch of states, so that they can be array operations.
"""
