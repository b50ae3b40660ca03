world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite all board: sand -> air

#> rule_without_direction.dsl:6:26: error: `rewrite` needs a direction
#>           rewrite all board: sand -> air
#>                            ^
#>   hint: `along east` reads a pattern as it is drawn
