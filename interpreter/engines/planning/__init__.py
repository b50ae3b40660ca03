"""Ways to a goal, in a system whose states are open to view. None knows any one world.

- `breadth_first.py`: the fewest moves (Moore 1959)
- `width.py`: some plan, by best-first width search (Lipovetzky and Geffner 2017)
- `process.py`: a Markov decision process as arrays, and what its graph alone decides
- `values.py`: its best policy, by optimistic value iteration (Hartmanns and Kaminski 2020)
- `chains.py`: what one policy is worth, by eliminating states

Moves and the goal take a batch of states, so that they can be array operations.
"""
