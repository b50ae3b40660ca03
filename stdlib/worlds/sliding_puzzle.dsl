# Guards and a scrambled start: slide the gap until the tiles are back in order.

world SlidingPuzzle(rows = 3, cols = 3, scramble = 40):
    type Cell = grid(rows, cols)
    type Tile = 0..rows * cols - 1
    const ordered: Tile[Cell] = [n for n in Tile]
    state tile: Tile[Cell] = ordered
    state gap: Cell = (0, 0)
    def move(d: Dir):
        swap tile[gap], tile[gap + d]
        gap += d
    start:
        for _ in 1..scramble:
            choose d in Dir if gap + d in Cell
            move(d)
    action slide(d: Dir) when gap + d in Cell: move(d)
    sensor tiles = tile
    invariant tile[gap] == 0
    goal tile == ordered
