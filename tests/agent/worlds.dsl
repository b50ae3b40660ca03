from std.worlds.boxes import Boxes
from std.worlds.sokoban import Sokoban

world Counter(top = 5):
    state n: 0..top = 0
    action up when n < top: n += 1
    action down when n > 0: n -= 1
    sensor count = n
    goal n >= 3

world Blind:
    state n: 0..5 = 0
    action up when n < 5: n += 1
    sensor odd = n % 2 == 1
    goal n == 4

world Overflow:
    state n: 0..3 = 0
    action idle: n = n
    action up: n += 1
    sensor count = n
    goal n < 0

# One sequence of 14 moves opens it, and a wrong move starts over.
world Lock:
    state progress: 0..14 = 0
    state dial: mod 8 = 0
    action press(key: 0..2) when progress < 14:
        progress = progress + 1 if key == progress * progress % 3 else 0
    action turn when progress == 14: dial += 1
    sensor at = progress
    sensor pointer = dial
    goal progress == 14

world Panel:
    type Cell = grid(2, 3)
    type Colour = red | green
    state lit: bool[Cell] = random
    state tile: Colour[Cell] = random
    state me: Cell = random
    state colour: Colour = random
    action wait: me = me
    sensor lights = lit
    sensor tiles = tile
    sensor position = me
    sensor lamp = colour
    goal me in lit

world Perhaps:
    state n: 0..3 = random
    action wait: n = n
    sensor maybe = n if n > 0 else none
    goal n > 1

world Switches:
    type Cell = grid(2, 2)
    state lit: bool[Cell] = false
    state presses: mod 3 = 0
    action flip(c: Cell):
        lit[c] = not lit[c]
        presses += 1
    sensor light(c: Cell) = lit[c]
    sensor count = presses
    goal all(lit)

world Slippery:
    type Cell = grid(1, 5)
    type Thing = ice "." | skater "S"
    state board: Thing[Cell] = "S...."
    action skate:
        choose d in [east, west]
        rewrite board along d: skater ice -> ice skater
    sensor view = board
    goal board[(0, 4)] == skater

# Twelve places to stand, and perhaps a tree that bars the way to the last.
world Lane(blocked = false):
    type Cell = grid(1, 12)
    type Thing = road "." | walker "A" | tree "T"
    state board: Thing[Cell] = road
    def drop(thing: Thing):
        choose c in Cell if board[c] == road
        board[c] = thing
    start:
        drop(walker)
        if blocked: drop(tree)
    action walk: rewrite board along east: walker road -> road walker
    sensor view = board
    goal board[(0, 11)] == walker

# Its goal is met only by search, and then there is much to draw.
world Vault:
    state progress: 0..12 = 0
    state dial: (mod 50)[0..2] = random
    action press(key: 0..2) when progress < 12:
        progress = progress + 1 if key == progress * progress % 3 else 0
    action turn(i: 0..2) when progress == 12: dial[i] += 1
    sensor at = progress
    sensor dials = dial
    goal progress == 12

# Rules with context: one action with two effects, one that needs a neighbour, one off the line.
world Garden:
    type Cell = grid(5, 5)
    type Thing = soil "." | gardener "G" | stone "O" | water "~" | flower "*"
    state board: Thing[Cell] = soil
    def drop(thing: Thing):
        choose c in Cell if board[c] == soil
        board[c] = thing
    def me = only(cells(board, gardener))
    start:
        drop(gardener)
        for _ in 1..4: drop(stone)
        for _ in 1..5: drop(water)
    action move(d: Dir):
        if board[me + d] == soil: rewrite board along d: gardener soil -> soil gardener
        else: rewrite board along d: gardener stone soil -> soil gardener stone
    action plant: rewrite board along east: gardener soil water -> gardener flower water
    action dig when board[me + south + east] == stone: board[me + south + east] = soil
    sensor view = board
    goal any(cells(board, flower))
