world W:
    type Cell = grid(2, 2)
    type Thing = air | sand | rock
    state board: Thing[Cell] = air
    action go(d: Dir):
        rewrite board along d: x air -> air x

#> rule_bare_carrier.dsl:6:32: error: `x` is not declared
#>           rewrite board along d: x air -> air x
#>                                  ^
#>   hint: to carry whatever stands here, write `(x: _)`
