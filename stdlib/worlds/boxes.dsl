# The world of the 2010 paper: an agent walks, jumps and pushes boxes among trees.
# It sees the whole board, and is rewarded when the boxes form one cluster.

world Boxes(rows = 6, cols = 6, boxes = 3, trees = 2):
    type Cell = grid(rows, cols)
    type Thing = empty "." | agent "A" | box "B" | tree "T"
    state board: Thing[Cell] = empty

    # Things start away from the edge, where a box could not be pushed back.
    def drop(thing: Thing):
        choose c in Cell if board[c] == empty and all(c + d in Cell for d in Dir)
        board[c] = thing
    start:
        drop(agent)
        for _ in 1..boxes: drop(box)
        for _ in 1..trees: drop(tree)

    action go(d: Dir): rewrite board along d: agent empty -> empty agent
    action jump(d: Dir): rewrite board along d: agent _ empty -> empty _ agent
    action push(d: Dir): rewrite board along d: agent box empty -> empty agent box
    sensor view = board
    goal len(components(cells(board, box), 4)) == 1
