# Chance: cross the ice from S to G without falling into a hole H. On slippery ice a step
# goes to either side as often as ahead. The two maps are those that Gymnasium uses.

const small_lake: Map = """
    SFFF
    FHFH
    FFFH
    HFFG
    """

const large_lake: Map = """
    SFFFFFFF
    FFFFFFFF
    FFFHFFFF
    FFFFFHFF
    FFFHFFFF
    FHHFFFHF
    FHFFHFHF
    FFFHFFFG
    """

world FrozenLake(lake: Map = small_lake, slippery = true):
    type Cell = grid(lake.rows, lake.cols)
    state me: Cell = only(cells(lake, "S"))
    def slide(d: Dir):
        if me + d in Cell: me += d
        if lake[me] == "G": reward 1
        if lake[me] in "GH": stop
    action go(d: Dir):
        if slippery:
            choose way in [prev(d), d, next(d)]
            slide(way)
        else: slide(d)
    sensor position = me
    goal lake[me] == "G"
