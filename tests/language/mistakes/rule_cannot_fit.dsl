world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: sand air air -> air air sand

#> rule_cannot_fit.dsl:6:32: this pattern of 3 cells cannot fit a grid of 2 x 2, so its rule never applies
#>           rewrite board along d: sand air air -> air air sand
#>                                  ^^^^^^^^^^^^
