world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: (sand: _) air -> air sand

#> rule_carrier_is_member.dsl:6:33: error: `sand` is already declared
#>           rewrite board along d: (sand: _) air -> air sand
#>                                   ^^^^
#>   hint: carry it under a new name
