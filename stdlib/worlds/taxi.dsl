# Rewards and optional values: Dietterich's Taxi (2000), with the rules that Gymnasium uses.

world Taxi:
    type Cell = grid(5, 5)
    type Stand = red | green | yellow | blue
    const place: Cell[Stand] = [(0, 0), (0, 4), (4, 0), (4, 3)]
    # Each `|` is a cell with a wall on its east side.
    const walled = cells("""
        .|...
        .|...
        .....
        |.|..
        |.|..
        """, "|")

    state taxi: Cell = random
    state destination: Stand = random
    state waiting: Stand? = none  # none while the passenger rides
    start:
        choose stand in Stand if stand != destination
        waiting = stand

    def blocked(d: Dir) = d == east and taxi in walled or d == west and taxi + west in walled
    def here = first(stand for stand in Stand if place[stand] == taxi)

    action drive(d: Dir):
        reward -1
        if taxi + d in Cell and not blocked(d): taxi += d
    action pickup:
        if waiting != none and waiting == here:
            waiting = none
            reward -1
        else: reward -10
    action dropoff:
        if waiting != none or here == none: reward -10
        else:
            waiting = here
            reward 20 if here == destination else -1
            if here == destination: stop

    sensor position = taxi
    sensor passenger = waiting
    sensor target = destination
    goal waiting == destination
