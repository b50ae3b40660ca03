# An open problem of the 1987 paper: its Grid World with boundaries. A step or a paint has no
# effect against a wall. At 5 x 5 it has 25 control states, each with 24 registers.

world WalledGrid(rows = 5, cols = 5):
    type Cell = grid(rows, cols)
    type Colour = red | green | blue
    state tile: Colour[Cell] = random
    state me: Cell = (0, 0)
    state facing: Dir = north
    action left: facing = prev(facing)
    action right: facing = next(facing)
    action paint(c: Colour) when me + facing in Cell: tile[me + facing] = c
    action ahead when me + facing in Cell:
        tile[me] = tile[me + facing]
        me += facing
    sensor colour = tile[me + facing] if me + facing in Cell else none
