# Worlds in which things move by themselves, or in which much must be found out.

# The carrier is drawn as K, so nothing is hidden and every rule is local.
world KeyDoor(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | carrier "K" | key "k" | door "D" | wall "#" | exit "E"
    state board: T[Cell] = empty
    start:
        choose split in 2..n - 3
        for r in 0..n - 1: board[r, split] = wall
        choose r in 0..n - 1
        board[r, split] = door
        for t in [me, key]:
            choose c in Cell if board[c] == empty and c.col < split
            board[c] = t
        choose e in Cell if e.col > split
        board[e] = exit
    action go(d: Dir):
        let here = only(cells(board, "AK"))
        let ahead = board[here + d]
        if ahead == empty: swap board[here], board[here + d]
        elif ahead == key or (board[here] == carrier and ahead in [door, exit]):
            board[here] = empty
            board[here + d] = carrier
    sensor view = board
    goal not any(cells(board, exit))

# After each move, a rock falls one cell.
world Gravity(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | rock "o" | gem "g"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, rock, gem]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] in [empty, gem]: rewrite board along d: me _ -> empty me
        rewrite board along south: rock empty -> empty rock
    sensor view = board
    goal not any(cells(board, gem))

# A deterministic guard, whose heading is drawn, patrols a row.
world Patrol(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | r ">" | l "<" | gem "g"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, r, gem]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] in [empty, gem]: rewrite board along d: me _ -> empty me
        let g = only(cells(board, "<>"))
        let way = east if board[g] == r else west
        if board[g + way] == empty: swap board[g], board[g + way]
        else: board[g] = l if board[g] == r else r
    sensor view = board
    goal not any(cells(board, gem))

# Ice: slide until something is in the way.
world Ice(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | wall "#" | tree "T"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, tree, wall, wall, wall, wall]: drop(t)
    action go(d: Dir):
        for _ in 1..n: rewrite board along d: me empty -> empty me
    sensor view = board
    goal any(dilate(cells(board, me), 4) & cells(board, tree))

# The same rules, with the rooms exchanged.
world KeyDoorMirror(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | carrier "K" | key "k" | door "D" | wall "#" | exit "E"
    state board: T[Cell] = empty
    start:
        choose split in 2..n - 3
        for r in 0..n - 1: board[r, split] = wall
        choose r in 0..n - 1
        board[r, split] = door
        for t in [me, key]:
            choose c in Cell if board[c] == empty and c.col >  split
            board[c] = t
        choose e in Cell if e.col < split
        board[e] = exit
    action go(d: Dir):
        let here = only(cells(board, "AK"))
        let ahead = board[here + d]
        if ahead == empty: swap board[here], board[here + d]
        elif ahead == key or (board[here] == carrier and ahead in [door, exit]):
            board[here] = empty
            board[here + d] = carrier
    sensor view = board
    goal not any(cells(board, exit))

# One box, and a target that shows under it and under the pusher.
world OneBox(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | box "B" | target "x" | done "*" | over "+" | wall "#"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty and (t != box or all(c + d in Cell for d in Dir))
        board[c] = t
    start:
        for t in [box, me, target, wall, wall]: drop(t)
    action go(d: Dir):
        let here = only(cells(board, "A+"))
        let ahead = here + d
        if board[ahead] in [box, done] and board[ahead + d] in [empty, target]:
            board[ahead + d] = box if board[ahead + d] == empty else done
            board[ahead] = empty if board[ahead] == box else target
        if board[ahead] in [empty, target]:
            board[ahead] = me if board[ahead] == empty else over
            board[here] = empty if board[here] == me else target
    sensor view = board
    goal any(cells(board, done))

# Rocks fall all the way, and can be pushed.
world Quarry(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rock "o" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rock, rock, rock, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me rock empty -> empty me rock
    after:
        for _ in 1..n: rewrite all board along south: rock empty -> empty rock
    sensor view = board
    goal not any(cells(board, gem))

# A robot goes ahead, and turns right where it cannot.
world Robot(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | up "^" | right ">" | down "v" | left "<" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, right, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        let at = only(cells(board, "^>v<"))
        let way = north if board[at] == up else east if board[at] == right else south if board[at] == down else west
        if board[at + way] == empty: swap board[at], board[at + way]
        else: board[at] = up if board[at] == left else next(board[at])
    sensor view = board
    goal not any(cells(board, gem))

# A rock that comes down on the agent ends the episode.
world Crusher(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rock "o" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rock, rock, rock, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along south: rock (empty | me) -> empty rock
        if not any(cells(board, me)): stop
    sensor view = board
    goal not any(cells(board, gem))

# Fire spreads through trees.
world Fire(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | tree "T" | fire "*"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, fire, tree, tree, tree, tree, tree, tree, tree, tree, tree]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for d in Dir: rewrite all board along d: fire tree -> fire fire
    sensor view = board
    goal not any(cells(board, gem))

# Gates open and shut in turn, and a bubble rises.
world Blinker(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | shut "X" | open "O" | bubble "b"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, shut, shut, open, open, bubble]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    action wait: pass
    after:
        rewrite all board along east:
            shut -> open
            open -> shut
        rewrite board along north: bubble empty -> empty bubble
    sensor view = board
    goal not any(cells(board, gem))

# Sand falls, and slides off other sand.
world Sand(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | sand "s"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, sand, sand, sand, sand, sand]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along east:
            sand / empty -> empty / sand
            sand _ / sand empty -> empty _ / sand sand
    sensor view = board
    goal not any(cells(board, gem))

# The agent itself sinks after each move, so it must leap.
world Sinker(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, wall, wall, wall, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    action leap: rewrite board along north: me empty empty -> empty empty me
    after:
        rewrite board along south: me empty -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Cars drive west, nose to tail. One that reaches the agent runs it over.
world Traffic(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | car "c" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, car, car, car, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for c in cells(board, car):
            if board[c + west] in [empty, me]:
                if board[c + west] == me: stop
                board[c] = empty
                board[c + west] = car
    sensor view = board
    goal not any(cells(board, gem))

# One guard paces a row, and then another a column. Each turns where it is blocked.
world Crossing(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | e ">" | w "<" | s "v" | u "^" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, e, s, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        let a = only(cells(board, "<>"))
        let across = east if board[a] == e else west
        if board[a + across] == empty: swap board[a], board[a + across]
        else: board[a] = w if board[a] == e else e
        let b = only(cells(board, "^v"))
        let along = south if board[b] == s else north
        if board[b + along] == empty: swap board[b], board[b + along]
        else: board[b] = u if board[b] == s else s
    sensor view = board
    goal not any(cells(board, gem))

# Balloons drift up and burst on spikes, and crates can be pushed.
world Balloons(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | balloon "b" | spike "^" | crate "B"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, balloon, balloon, spike, spike, spike, crate, crate]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me crate empty -> empty me crate
    after:
        rewrite all board along north:
            balloon empty -> empty balloon
            balloon spike -> empty spike
    sensor view = board
    goal not any(cells(board, gem))

# A ball goes to and fro on a diagonal.
world Bouncer(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | down "d" | up "u" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, down, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        let at = only(cells(board, "du"))
        let to = at + (1, 1) if board[at] == down else at + (-1, -1)
        if board[to] == empty: swap board[at], board[to]
        else: board[at] = up if board[at] == down else down
    sensor view = board
    goal not any(cells(board, gem))

# Belts carry east whatever lies on top of them.
world Conveyor(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | belt "=" | crate "B"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, belt, belt, belt, belt, belt, belt, crate, crate, crate]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along east: (x: crate | me) empty / belt _ -> empty x / _ _
    sensor view = board
    goal not any(cells(board, gem))

# A push moves a whole row of crates.
world Chain(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | crate "B" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, crate, crate, crate, crate, crate, crate, crate, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        let here = only(cells(board, me))
        let end = first(here + k * d for k in 1..n if board[here + k * d] != crate)
        if board[here + d] in [empty, gem]: rewrite board along d: me _ -> empty me
        elif board[end] == empty:
            board[end] = crate
            board[here + d] = me
            board[here] = empty
    sensor view = board
    goal not any(cells(board, gem))

# Stepping on the switch opens every door.
world Switch(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | switch "s" | door "D" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, switch, door, door, door, door, wall, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        if board[only(cells(board, me)) + d] == switch:
            for c in cells(board, door): board[c] = empty
        rewrite board along d: me (empty | gem | switch) -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# To step into a portal is to come out of the other.
world Teleport(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | portal "O" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, portal, portal, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        let here = only(cells(board, me))
        if board[here + d] == portal:
            let out = only(cells(board, portal) & ~mask(here + d)) + d
            if board[out] in [empty, gem]:
                board[here] = empty
                board[out] = me
        else: rewrite board along d: me (empty | gem) -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# A dog comes nearer, by rows first.
world Chaser(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | dog "d" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, dog, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        let a = only(cells(board, me))
        let z = only(cells(board, dog))
        let way = north if a.row < z.row else south if a.row > z.row else west if a.col < z.col else east
        if board[z + way] == empty: swap board[z], board[z + way]
    sensor view = board
    goal not any(cells(board, gem))

# Fire spreads to grass and burns out, and ash can be walked on.
world Wildfire(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | grass "w" | fire "*" | ash ":"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, fire, fire, grass, grass, grass, grass, grass, grass, grass, grass, grass, grass, grass, grass, grass, grass]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem | ash) -> empty me
    after:
        let burning = cells(board, fire)
        for c in dilate(burning, 4) & cells(board, grass): board[c] = fire
        for c in burning: board[c] = ash
    sensor view = board
    goal not any(cells(board, gem))

# Rain falls and soaks into the ground, and leaves blow east.
world Weather(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rain "r" | leaf "l" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rain, rain, rain, leaf, leaf, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        for c in cells(board, rain):
            if c + south == none: board[c] = empty
        rewrite all board along south: rain empty -> empty rain
        rewrite all board along east: leaf empty -> empty leaf
    sensor view = board
    goal not any(cells(board, gem))

# The edges join.
world Wrap(n = 6):
    type Cell = torus(n, n)
    type T = empty "." | me "A" | gem "g" | crate "B" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, crate, crate, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me crate empty -> empty me crate
    sensor view = board
    goal not any(cells(board, gem))

# A twin makes the opposite move.
world Twin(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | twin "Z" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, twin, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        rewrite board along d: me (empty | gem) -> empty me
        rewrite board along d: empty twin -> twin empty
    sensor view = board
    goal not any(cells(board, gem))

# A stone that is kicked slides until it is stopped.
world Curling(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | stone "o" | sliding "x" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, stone, stone, stone, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        rewrite board along d:
            me (empty | gem) -> empty me
            me stone -> me sliding
        for _ in 1..n: rewrite board along d: sliding empty -> empty sliding
        rewrite board along d: sliding -> stone
    sensor view = board
    goal not any(cells(board, gem))

# Now and then a rock falls.
world Quake(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rock "o" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rock, rock, rock, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        if chance(0.01): rewrite board along south: rock empty -> empty rock
    sensor view = board
    goal not any(cells(board, gem))
