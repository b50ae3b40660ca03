# A list in state: the snake grows with each apple, and must not meet a wall or itself.

world Snake(n = 6):
    type Cell = grid(n, n)
    state body: list[Cell, n * n] = [(0, 1), (0, 0)]  # the head comes first
    state food: Cell? = (n - 1, n - 1)
    action go(d: Dir):
        let head = body[0] + d
        if head == none or head in body[:-1]: stop
        elif head != food: body = [head] + body[:-1]
        else:
            body = [head] + body
            reward 1
            food = none
            if len(body) == n * n: stop
            else:
                choose c in Cell if c not in body
                food = c
    sensor snake = body
    sensor apple = food
    goal food == none
