world Maze:
    const level: Map = "..G"
    state me: grid(1, 3) = only(cells(level, "S"))
    action wait: pass

#> start_not_on_map.dsl:3:33: error: `only` needs exactly one cell, but `cells(level, "S")` has 0
#>       state me: grid(1, 3) = only(cells(level, "S"))
#>                                   ^^^^^^^^^^^^^^^^^
