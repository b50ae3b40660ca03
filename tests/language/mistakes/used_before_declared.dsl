world Lamp:
    state me: Cell = (0, 0)
    type Cell = grid(3, 3)
    action a: pass

#> used_before_declared.dsl:2:15: error: the size of this grid is not known
#>       state me: Cell = (0, 0)
#>                 ^^^^
#>   hint: declare its grid above this line, as in `type Cell = grid(5, 5)`
