"""An agent that learns its world's rules and its goal by acting, and plans on the two.

The loop is that of section 4 of the 2010 INDUCE paper: induce a concept once both labels have been
seen, test it on each new grid, and rebuild it after a mistake. A plan that ends unrewarded is such
a mistake. Our departure is that the world model is learned too. The agent is told only the
actions' names, the grid, the reward and whether the world has stopped.

A rule starts as the cells that a move changed, and gains conditions, by Quinlan's information
gain, only while it would fire where nothing of the kind happened. Actions that differ only in
direction lend each other rules until a move shows that they differ.

- `loop.py`: episodes, and what is relearned after which mistake
- `rules.py`, `rule_text.py`: rules applied to many grids at once; printed as the language
- `rule_learning.py`, `stop_learning.py`: what a move changes; which moves end an episode
- `directions.py`, `memory.py`: turning a pattern; which examples are kept
"""
