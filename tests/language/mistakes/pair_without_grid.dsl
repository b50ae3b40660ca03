world Lift:
    state floor: 0..9 = 0
    action wait: pass
    sensor both = (floor, floor)

#> pair_without_grid.dsl:4:19: error: it is unclear which grid this is on
#>       sensor both = (floor, floor)
#>                     ^^^^^^^^^^^^^^
#>   hint: declare the grid first, as in `type Cell = grid(5, 5)`
