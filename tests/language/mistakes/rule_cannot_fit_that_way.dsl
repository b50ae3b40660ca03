world W:
    type Cell = grid(1, 4)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along south: sand air -> air sand

#> rule_cannot_fit_that_way.dsl:6:36: this pattern of 2 cells cannot fit a grid of 1 x 4 along south, so its rule never applies
#>           rewrite board along south: sand air -> air sand
#>                                      ^^^^^^^^
