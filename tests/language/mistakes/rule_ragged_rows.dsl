world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: sand air / rock -> air sand / rock

#> rule_ragged_rows.dsl:6:32: error: the rows of this pattern differ in length
#>           rewrite board along d: sand air / rock -> air sand / rock
#>                                  ^^^^^^^^^^^^^^^
#>   hint: fill the short ones with `_`
