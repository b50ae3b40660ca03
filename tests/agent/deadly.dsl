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

# The rest were written after the learner, and it was not tuned on them.

# Pits swallow the agent, and spikes kill it where it stands.
world Traps(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | pit "O" | spike "^" | wall "#"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, pit, pit, pit, spike, spike, spike, wall, wall]: drop(t)
    action go(d: Dir):
        let here = only(cells(board, me))
        if board[here + d] in [pit, spike]: stop
        if board[here + d] == pit: board[here] = empty
        elif board[here + d] in [empty, gem]: rewrite board along d: me _ -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# A crate that is pushed into a mine explodes, as does a mine that is trodden on.
world Mines(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | crate "B" | mine "x"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, crate, crate, crate, crate, mine, mine, mine, mine, mine]: drop(t)
    action go(d: Dir):
        let ahead = only(cells(board, me)) + d
        if board[ahead] == mine or (board[ahead] == crate and board[ahead + d] == mine): stop
        if board[ahead] == crate and board[ahead + d] == gem: pass
        elif board[ahead] == crate: rewrite board along d: me crate _ -> empty me crate
        else: rewrite board along d: me _ -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Thorns kill only from above, and the actions have no direction in their names.
world Thorns(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | thorn "^"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, thorn, thorn, thorn, thorn, thorn, thorn, thorn, thorn]: drop(t)
    action up:
        rewrite board along north: me _ -> empty me
    action right:
        rewrite board along east: me _ -> empty me
    action down:
        if board[only(cells(board, me)) + south] == thorn: stop
        rewrite board along south: me _ -> empty me
    action left:
        rewrite board along west: me _ -> empty me
    sensor view = board
    goal not any(cells(board, gem))

# Walking into water drowns, and so does a jump that lands in it.
world Moat(n = 6):
    type Cell = grid(n, n)
    type T = empty "." | me "A" | gem "g" | water "~"
    state board: T[Cell] = empty
    def drop(t: T):
        choose c in Cell if board[c] == empty
        board[c] = t
    start:
        for t in [me, gem, water, water, water, water, water, water, water, water, water, water]: drop(t)
    action go(d: Dir):
        if board[only(cells(board, me)) + d] == water: stop
        rewrite board along d: me _ -> empty me
    action jump(d: Dir):
        let here = only(cells(board, me))
        if board[here + d + d] == water: stop
        if board[here + d + d] != none:
            board[here + d + d] = me
            board[here] = empty
    sensor view = board
    goal not any(cells(board, gem))
