# Costs: Sutton and Barto's cliff. Each step costs 1; a fall costs 100 and leads back to S.

world CliffWalking:
    const land: Map = """
        ............
        ............
        ............
        SCCCCCCCCCCG
        """
    type Cell = grid(land.rows, land.cols)
    const home = only(cells(land, "S"))
    state me: Cell = home
    action go(d: Dir):
        if me + d in Cell: me += d
        if land[me] == "C":
            reward -100
            me = home
        else: reward -1
        if land[me] == "G": stop
    sensor position = me
    goal land[me] == "G"
