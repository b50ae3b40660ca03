world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: (sand | rock) air -> air (sand | rock)

#> rule_alternatives_after.dsl:6:57: error: after the arrow, a cell becomes one thing
#>           rewrite board along d: (sand | rock) air -> air (sand | rock)
#>                                                           ^^^^^^^^^^^^^
#>   hint: name what was matched, as in `(x: a | b) c -> c x`
