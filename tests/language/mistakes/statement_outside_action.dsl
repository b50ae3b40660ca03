world Lamp:
    state n: 0..3 = 0
    n = 1
    action up: n = 1

#> statement_outside_action.dsl:3:5: error: a statement belongs in an action or in `start`
#>       n = 1
#>       ^
#>   hint: check the indentation
