"""An agent that learns its world's rules and its goal by acting, and plans on the two.

The loop is that of section 4 of the 2010 INDUCE paper: induce a concept once both labels have been
seen, test it on each new grid, and rebuild it after a mistake. A plan that ends unrewarded is such
a mistake. Our departure is that the world model is learned too, as a program of the language. The
agent is told only the actions' names, the grid, the reward and whether the world has stopped.

- `loop.py`: episodes, what is relearned after which mistake, and the check at the end
- `rules.py`, `rule_text.py`: the program as data, and as text
- `rule_learning.py`, `edits.py`, `narrowing.py`, `evidence.py`: the search for the shortest program
- `stop_learning.py`: which moves end an episode
- `curiosity.py`: where to wander
- `directions.py`, `memory.py`: actions that are alike but for direction; which examples are kept
"""
