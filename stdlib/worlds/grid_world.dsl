# A torus of coloured tiles, seen one at a time (1987). Painting destroys information.
# At 5 x 5 it has some 10^11 states that can be told apart, but diversity 27.

world GridWorld(rows = 5, cols = 5):
    type Cell = torus(rows, cols)
    type Colour = red | green | blue
    state tile: Colour[Cell] = random
    state me: Cell = (0, 0)
    state facing: Dir = north
    action left: facing = prev(facing)
    action right: facing = next(facing)
    action paint(c: Colour): tile[me + facing] = c
    action ahead:
        tile[me] = tile[me + facing]
        me += facing
    sensor colour = tile[me + facing]
