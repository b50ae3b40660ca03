# Hidden dangers and `after`: the cave of Russell and Norvig's book. Climb out with the gold.

world Wumpus(cave: Map = """
        ...P
        WGP.
        ....
        S.P.
        """):
    type Cell = grid(cave.rows, cave.cols)
    type Percept = record(stench: bool, breeze: bool, glitter: bool, noise: (bump | scream)?)
    type Hunter = record(at: Cell, facing: Dir, arrow: bool, gold: bool, out: bool)
    state me: Hunter = Hunter(only(cells(cave, "S")), east, true, false, false)
    state alive: bool[Cell] = cells(cave, "W")
    state noise: (bump | scream)?[0..1] = none  # of the last move, and of this one
    def near(symbol: Symbol) = me.at in dilate(cells(cave, symbol), 4)
    action turn(left: bool): me.facing = prev(me.facing) if left else next(me.facing)
    action forward:
        if me.at + me.facing in Cell: me.at += me.facing
        else: noise[1] = bump
    action shoot when me.arrow:
        let hit = alive & flood(mask(me.at), me.facing)
        if any(hit): noise[1] = scream
        alive ^= hit
        me.arrow = false
        reward -10
    action grab when cave[me.at] == "G": me.gold = true
    action climb when cave[me.at] == "S": me.out = true
    after:
        let dead = cave[me.at] == "P" or me.at in alive
        noise = [noise[1], none]
        reward 1000 * (int(me.out and me.gold) - int(dead)) - 1
        if dead or me.out: stop
    sensor sense = Percept(near("W"), near("P"), cave[me.at] == "G" and not me.gold, noise[0])
    goal me.out and me.gold
