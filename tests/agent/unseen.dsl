# Worlds for the agent's benchmark, on which it was not tuned.

# Rocks fall and crush the beetles, which crawl east.
world Beetles(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | rock "o" | beetle "b" | dirt ":"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, rock, rock, beetle, beetle, dirt, dirt, dirt, dirt, dirt]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem | dirt) -> empty me
    after:
        rewrite all board along south: rock (empty | beetle) -> empty rock
        rewrite all board along east: beetle empty -> empty beetle
    sensor view = board
    goal not any(cells(board, gem))

# With the axe the agent fells trees, and it changes places with a sheep.
world Axe(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | axe "x" | armed "W" | tree "T" | sheep "s"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, axe, sheep, sheep, tree, tree, tree, tree, tree]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me axe -> empty armed
        armed (empty | gem | tree) -> empty armed
        me sheep -> sheep me
        armed sheep -> sheep armed
    sensor view = board
    goal not any(cells(board, gem))

# One-way doors are passed only along their arrows, and a bomb blows up a wall.
world OneWay(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | right ">" | bomb "b" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, right, right, right, bomb, bomb, wall, wall, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir):
        rewrite board along d:
            me (empty | gem) -> empty me
            me bomb empty -> empty me bomb
            me bomb wall -> empty me empty
            else:
                if d == east: rewrite board along d: me right empty -> empty right me
    sensor view = board
    goal not any(cells(board, gem))

# A crate that is pushed on a button opens the gates.
world Buttons(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | crate "B" | button "_" | pressed "*" | gate "X"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, crate, crate, crate, button, button, gate, gate, gate]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me crate empty -> empty me crate
        me crate button -> empty me pressed
    after:
        if pressed in board: rewrite all board along east: gate -> empty
    sensor view = board
    goal not any(cells(board, gem))

# Snowballs that are pushed together make a snowman.
world Snow(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | small "o" | large "O" | snowman "8" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, small, small, small, large, large, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me small empty -> empty me small
        me large empty -> empty me large
        me small large -> empty me snowman
    sensor view = board
    goal not any(cells(board, gem))

# Arrows fly west, pop balloons and break on walls.
world Arrows(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | arrow "<" | balloon "b" | wall "#"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, arrow, arrow, arrow, balloon, balloon, balloon, wall, wall]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me
    after:
        rewrite all board along west:
            arrow (empty | balloon) -> empty arrow
            arrow wall -> empty wall
    sensor view = board
    goal not any(cells(board, gem))

# Seeds beside water sprout, and the agent picks the flowers.
world Sprouts(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | seed "," | shoot "i" | flower "f" | water "~"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, seed, seed, seed, seed, seed, shoot, water, water, water]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d: me (empty | gem | flower) -> empty me
    after:
        rewrite all board along east: shoot -> flower
        for c in dilate(cells(board, water), 4) & cells(board, seed): board[c] = shoot
    sensor view = board
    goal not any(cells(board, gem))

# Fire runs along oil and dies, and a pushed bucket puts it out.
world Oil(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | oil "o" | fire "*" | bucket "U"
    state board: T[Cell] = empty
    start:
        for t in [me, gem, fire, fire, bucket, bucket, oil, oil, oil, oil, oil, oil]:
            choose c in Cell if board[c] == empty
            board[c] = t
    action go(d: Dir): rewrite board along d:
        me (empty | gem) -> empty me
        me bucket empty -> empty me bucket
        me bucket fire -> empty me empty
    after:
        for c in dilate(cells(board, fire), 4) & cells(board, oil): board[c] = fire
    sensor view = board
    goal not any(cells(board, gem))
