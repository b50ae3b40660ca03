# An open problem of the 1987 paper: `spin` has a random effect, so no exact model exists.

world SpinningGrid(size = 3):
    type Cell = torus(size, size)
    type Colour = red | green | blue
    state tile: Colour[Cell] = random
    state me: Cell = (0, 0)
    state facing: Dir = north
    action left: facing = prev(facing)
    action spin: facing = random
    action ahead: me += facing
    sensor colour = tile[me + facing]
