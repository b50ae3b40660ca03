# Worlds in which some moves end the episode.

# Lava ends the episode, and the agent stays drawn.
world Lava(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | lava "~" | gem "g"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, lava, lava, lava, lava, lava, lava]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] == lava:
            reward -1
            stop
        rewrite board along d: me _ -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# To end a move beside a snake is fatal, and the grid changes as for any other move.
world Snakes(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | snake "S"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, snake, snake]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] in [empty, gem]: rewrite board along d: me _ -> empty me
        if any(dilate(cells(board, me), 4) & cells(board, snake)): stop
    sensor view = board
    goal not any(cells(board, gem))

# The edge is fatal and changes no cell. The gem stops the world too.
world Roof(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | wall "#"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, wall, wall, wall]: drop(t)
    action go(d: Dir):
        let ahead = board[only(cells(board, me)) + d]
        if ahead == none or ahead == gem: stop
        if ahead in [empty, gem]: rewrite board along d: me _ -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# A clock that nobody sees ends the episode.
world Curfew(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | wall "#"
    state board: T[Cell] = empty
    state time: 0..25 = 0
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, wall, wall, wall]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] in [empty, gem]: rewrite board along d: me _ -> empty me
        time += 1
        if time == 25: stop
    sensor view = board
    goal not any(cells(board, gem))
