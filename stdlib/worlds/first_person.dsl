# A door and a key, seen through the agent's own eyes: a window on what lies ahead turns with it.

const locked_room: Map = """
    #######
    #@.#..#
    #..D..#
    #k.#.E#
    #######
    """

world FirstPerson(level: Map = locked_room, reach = 1):
    type Cell = grid(level.rows, level.cols)
    type Window = grid(2 * reach + 1, 2 * reach + 1)
    type Thing = floor "." | wall "#" | key "k" | door "D" | exit "E"
    type Pose = record(at: Cell, facing: Dir)
    state board: Thing[Cell] = ["." if symbol == "@" else symbol for symbol in level]
    state me: Pose = Pose(only(cells(level, "@")), east)
    state has_key: bool = false
    def ahead = me.at + me.facing
    # The agent stands in the middle of the window's last row, and looks up.
    def seen(w: Window):
        return me.at + (2 * reach - w.row) * me.facing + (w.col - reach) * next(me.facing)
    action left: me.facing = prev(me.facing)
    action right: me.facing = next(me.facing)
    action forward when board[ahead] in [floor, exit]: me.at = ahead
    action use when board[ahead] == key or board[ahead] == door and has_key:
        has_key = true
        board[ahead] = floor
    sensor view: Thing[Window] = [board[seen(w)] if seen(w) in Cell else wall for w in Window]
    sensor carrying = has_key
    goal board[me.at] == exit
