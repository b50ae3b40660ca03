# Levels drawn as text: push every box `$` onto a target `.`.

const warehouse: Map = """
    #######
    #.    #
    # $$@ #
    #  #. #
    #######
    """

world Sokoban(level: Map = warehouse):
    type Cell = grid(level.rows, level.cols)
    const floor = ~cells(level, "#")
    const targets = cells(level, ".*+")
    state boxes: bool[Cell] = cells(level, "$*")
    state me: Cell = only(cells(level, "@+"))
    def free(c: Cell?) = c in floor and c not in boxes
    action move(d: Dir):
        if free(me + d): me += d
        elif me + d in boxes and free(me + d + d):
            swap boxes[me + d], boxes[me + d + d]
            me += d
    sensor crates = boxes
    sensor position = me
    goal boxes == targets
