world Lift:
    state floor: 0..9 = 0
    action wait: pass
    sensor both = (floor, floor)

#> pair_without_grid.dsl:4:19: error: a pair is a cell, and it is unclear which grid it is on
#>       sensor both = (floor, floor)
#>                     ^^^^^^^^^^^^^^
#>   hint: declare a grid, as in `type Cell = grid(5, 5)`, or write a list: `[a, b]`
