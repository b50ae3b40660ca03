# Masks as state: a press flips a light and its neighbours, and the goal is darkness.

world LightsOut(size = 3):
    type Cell = grid(size, size)
    state lit: bool[Cell] = true
    action press(c: Cell): lit ^= dilate(mask(c), 4)
    sensor lights = lit
    goal not any(lit)
