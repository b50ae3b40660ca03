# A sensor with a type: open every cell but the mines. Each shows how many mines are beside it.

world Minesweeper(rows = 5, cols = 5, count = 3):
    type Cell = grid(rows, cols)
    state mines: bool[Cell] = false
    state opened: bool[Cell] = false
    start:
        for _ in 1..count:
            choose c in ~mines
            mines[c] = true
    action open(c: Cell) when c not in opened:
        # The neighbours of a cell that shows 0 open by themselves.
        opened |= mask(c) | dilate(spread(mask(c), ~dilate(mines, 8), 8), 8)
        if c in mines or opened == ~mines:
            reward -1 if c in mines else 1
            stop
    def beside(c: Cell) = count(mines & dilate(mask(c), 8) & ~mask(c))
    sensor view: (0..8)?[Cell] = [beside(c) if c in opened else none for c in Cell]
    goal opened == ~mines
