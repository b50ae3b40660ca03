world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: sand / air -> air sand

#> rule_other_shape.dsl:6:46: error: this rule has 2 x 1 cells before the arrow but 2 after
#>           rewrite board along d: sand / air -> air sand
#>                                                ^^^^^^^^
