world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d:
            sand air -> air sand
        else: reward 1

#> rule_else_outdented.dsl:8:9: error: this `else` follows no `if`
#>           else: reward 1
#>           ^^^^
#>   hint: check the indentation
