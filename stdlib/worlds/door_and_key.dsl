# Rewrite rules on a drawn board: fetch the key, open the door, reach the exit.

const two_rooms: Map = """
    #########
    #@..#...#
    #...D...#
    #k..#..E#
    #########
    """

world DoorAndKey(level: Map = two_rooms):
    type Cell = grid(level.rows, level.cols)
    type Thing = floor "." | wall "#" | me "@" | key "k" | door "D" | exit "E"
    state board: Thing[Cell] = level
    def has_key = not any(cells(board, key))
    action go(d: Dir):
        let open = door if has_key else key
        rewrite board along d: me (floor | exit | open) -> floor me
    sensor view = board
    invariant count(cells(board, me)) == 1
    goal not any(cells(board, exit))
