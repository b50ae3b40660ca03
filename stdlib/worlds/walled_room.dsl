# An open problem of the 1987 paper: a step has no effect against a wall.

world WalledRoom(rows = 5, cols = 5):
    type Cell = grid(rows, cols)
    state me: Cell = random
    state facing: Dir = random
    action left: facing = prev(facing)
    action right: facing = next(facing)
    action ahead when me + facing in Cell: me += facing
    sensor wall = me + facing not in Cell
