# Ordinary worlds, on which the agent was tuned.

# A thing to the left of a rail rises.
world Escalator(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rail "|" | ball "o"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rail, rail, rail, rail, rail, rail, ball, ball, ball]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along east: empty _ / ball rail -> ball _ / empty _
    sensor view = board
    goal not any(cells(board, gem))

# To bump the lever exchanges the open and the shut gates.
world Lever(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | lever "L" | shut "X" | ajar "x"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, lever, lever, shut, shut, shut, ajar, ajar]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        if board[only(cells(board, me)) + d] == lever:
            rewrite all board along east:
                shut -> ajar
                ajar -> shut
        rewrite board along d: me (empty | gem) -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Mould grows on cheese, and a mouse runs west and eats it.
world Mould(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | cheese "c" | mould "m" | mouse "e"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, mould, mouse, mouse, cheese, cheese, cheese, cheese, cheese, cheese, cheese, cheese]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        let old = cells(board, mould)
        for c in dilate(old, 4) & cells(board, cheese): board[c] = mould
        rewrite all board along west: mouse (empty | cheese) -> empty mouse
    sensor view = board
    goal not any(cells(board, gem))

# A cannon fires east, and its shots leave the board.
world Cannon(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | cannon "C" | shot "-" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, cannon, cannon, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for c in cells(board, shot):
            if board[c + east] != empty: board[c] = empty
        rewrite all board along east: shot empty -> empty shot
        rewrite all board along east: cannon empty -> cannon shot
    sensor view = board
    goal not any(cells(board, gem))

# A cart behind the agent is drawn along.
world Trailer(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | cart "c" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, cart, cart, cart, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        cart me (empty | gem) -> empty cart me
        me (empty | gem) -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# A push moves up to three crates, and a hole takes one.
world Train(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | crate "B" | hole "O"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, crate, crate, crate, crate, crate, crate, hole, hole]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me crate hole -> empty me empty
        me crate empty -> empty me crate
        me crate crate empty -> empty me crate crate
        me crate crate crate empty -> empty me crate crate crate
    sensor view = board
    goal not any(cells(board, gem))

# A fuse burns down, and the blast clears the rubble beside it.
world Bombs(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | three "3" | two "2" | one "1" | rubble "%"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, three, three, two, rubble, rubble, rubble, rubble, rubble, rubble, rubble, rubble]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for c in dilate(cells(board, one), 4) & cells(board, rubble): board[c] = empty
        rewrite all board along east:
            three -> two
            two -> one
            one -> empty
    sensor view = board
    goal not any(cells(board, gem))

# Logs float east, and come in again on the other side.
world Frogger(n = 6):
    type Cell = torus(n, n)
    type T = empty "." | me "A" | gem "g" | log "=" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, log, log, log, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after: rewrite all board along east: log empty -> empty log
    sensor view = board
    goal not any(cells(board, gem))

# A hare steps away from the agent beside it.
world Shy(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | hare "h" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, hare, hare, hare, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for d in Dir: rewrite all board along d: me hare empty -> me empty hare
    sensor view = board
    goal not any(cells(board, gem))

# The agent leaves a trail that fades.
world Painter(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | wet "2" | damp "1" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        rewrite all board along east:
            wet -> damp
            damp -> empty
        rewrite board along d: me (empty | gem) -> wet me
    sensor view = board
    goal not any(cells(board, gem))

# The doors are gone once every key is taken.
world Keyed(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | key "k" | door "D"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, key, key, door, door, door, door, door, door]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem | key) -> empty me
    after:
        if key not in board: rewrite all board along east: door -> empty
    sensor view = board
    goal not any(cells(board, gem))

# One step in fifty fails.
world Slip(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        if chance(0.98): rewrite board along d: me (empty | gem) -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Coins fall, and the agent takes those that it meets or that land on it.
world Coins(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | coin "$" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, coin, coin, coin, coin, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem | coin) -> empty me
    after:
        rewrite all board along south:
            coin empty -> empty coin
            coin me -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Two streams of cars cross, and those going east have the right of way.
world Junction(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | car ">" | van "v" | cone "!"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, car, car, van, van, cone, cone]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me cone empty -> empty me cone
    after:
        rewrite all board along east: car empty -> empty car
        rewrite all board along south: van empty -> empty van
    sensor view = board
    goal not any(cells(board, gem))

# Thin ice cracks when it is bumped, and then gives way.
world Crumble(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | thin "t" | cracked "c" | hole "O"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, thin, thin, thin, thin, cracked, hole]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me thin -> me cracked
        me cracked -> me hole
    sensor view = board
    goal not any(cells(board, gem))

# Ice melts beside a stove, and the water runs down.
world Thaw(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | ice "I" | stove "S" | water "~"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, ice, ice, ice, ice, stove, stove]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me ice empty -> empty me ice
    after:
        rewrite all board along south: water empty -> empty water
        for c in dilate(cells(board, stove), 4) & cells(board, ice): board[c] = water
    sensor view = board
    goal not any(cells(board, gem))

# A row of two barrels can be pushed, and a barrel fills water.
world Barrels(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | barrel "b" | water "~" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, barrel, barrel, barrel, barrel, barrel, water, water, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me barrel empty -> empty me barrel
        me barrel water -> empty me empty
        me barrel barrel empty -> empty me barrel barrel
    sensor view = board
    goal not any(cells(board, gem))

# A belt carries parcels west into a chute, and they can be pushed.
world Parcels(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | parcel "p" | belt "=" | chute "C"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, parcel, parcel, parcel, chute, chute, belt, belt, belt, belt, belt]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me parcel empty -> empty me parcel
    after:
        rewrite all board along east:
            empty parcel / _ belt -> parcel empty / _ _
            chute parcel -> chute empty
    sensor view = board
    goal not any(cells(board, gem))

# Two balls go up and down, and turn at whatever they meet.
world Balls(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | up "^" | down "v" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, up, down, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along south:
            down empty -> empty down
            empty up -> up empty
            down -> up
            up -> down
    sensor view = board
    goal not any(cells(board, gem))

# The agent hops over a fence, and treads on a mine at its peril.
world Hurdles(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | fence "+" | mine "x" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, fence, fence, fence, fence, mine, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        if board[only(cells(board, me)) + d] == mine: stop
        rewrite board along d:
            me (empty | gem) -> empty me
            me fence (empty | gem) -> empty fence me
    sensor view = board
    goal not any(cells(board, gem))
