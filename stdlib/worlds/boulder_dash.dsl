# Rules of several rows: dig for every gem, while rocks fall, and roll off each other.

const quarry: Map = """
    @:oo:*
    ::o:::
    :.:.o:
    *:#.:*
    """

world BoulderDash(cave: Map = quarry):
    type Cell = grid(cave.rows, cave.cols)
    type Thing = air "." | dirt ":" | wall "#" | rock "o" | falling "v" | gem "*" | me "@"
    state board: Thing[Cell] = cave
    action go(d: Dir):
        let gems = count(cells(board, gem))
        rewrite board along d:
            me (air | dirt | gem) -> air me
            else:
                if d in [east, west]: rewrite board along d: me rock air -> air me rock
        reward gems - count(cells(board, gem))
    action wait: pass
    after:
        rewrite all board along south:
            falling (air | me) -> air falling
            rock air -> air falling
            falling -> rock
        rewrite all board along east:
            air rock / air rock -> falling air / _ _
            rock air / rock air -> air falling / _ _
        if me not in board: stop
    sensor view = board
    goal gem not in board and me in board
