world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d:
            sand air -> air sand
            reward 1

#> rule_block_statement.dsl:8:21: error: a rule needs an arrow, as in `a b -> b a`
#>               reward 1
#>                       ^
#>   hint: a block of rules holds only rules and an `else`
