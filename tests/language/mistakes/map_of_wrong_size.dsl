world Lamp:
    type Cell = grid(3, 3)
    state wall: bool[Cell] = cells("##", "#")
    action a: pass

#> map_of_wrong_size.dsl:3:30: error: `cells("##", "#")` is 1 x 2, but 3 x 3 is needed
#>       state wall: bool[Cell] = cells("##", "#")
#>                                ^^^^^^^^^^^^^^^^
