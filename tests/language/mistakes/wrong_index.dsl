world Lamp:
    type Cell = grid(3, 3)
    state me: Cell = (0, 0)
    type Colour = red | green | blue
    state tile: Colour[Cell] = red
    action a: tile[3] = red

#> wrong_index.dsl:6:20: error: expected Cell, but `3` is int
#>       action a: tile[3] = red
#>                      ^
#>   hint: write `(row, col)`, or `board[row, col]`
