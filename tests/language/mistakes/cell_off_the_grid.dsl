world Lamp:
    type Cell = grid(3, 3)
    state me: Cell = (3, 3)
    action a: pass

#> cell_off_the_grid.dsl:3:22: error: (3, 3) is outside a grid of 3 x 3
#>       state me: Cell = (3, 3)
#>                        ^^^^^^
#>   hint: rows and columns count from 0
