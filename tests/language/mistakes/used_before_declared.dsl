world Lamp:
    state me: Cell = (0, 0)
    type Cell = grid(3, 3)
    action a: pass

#> used_before_declared.dsl:2:15: error: it is unclear which grid this is on
#>       state me: Cell = (0, 0)
#>                 ^^^^
#>   hint: declare the grid first, as in `type Cell = grid(5, 5)`
