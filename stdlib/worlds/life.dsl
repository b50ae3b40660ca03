# Conway's Game of Life, on a torus. Each move may flip a cell before the generation passes.

const glider: Map = """
    .#....
    ..#...
    ###...
    ......
    ......
    ......
    """

world Life(pattern: Map = glider):
    type Cell = torus(pattern.rows, pattern.cols)
    state alive: bool[Cell] = cells(pattern, "#")
    def lives(c: Cell):
        let block = count(alive & dilate(mask(c), 8))  # with the cell itself
        return block == 3 or block == 4 and alive[c]
    action wait: pass
    action flip(c: Cell): alive ^= mask(c)
    after: alive = [lives(c) for c in Cell]
    sensor view = alive
    goal not any(alive)
