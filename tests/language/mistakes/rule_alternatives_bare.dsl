world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: sand | rock air -> air sand

#> rule_alternatives_bare.dsl:6:37: error: alternatives stand in brackets
#>           rewrite board along d: sand | rock air -> air sand
#>                                       ^
#>   hint: write `(a | b)`
