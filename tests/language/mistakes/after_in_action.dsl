world W:
    state n: 0..9 = 0
    action go:
        after: n = 1

#> after_in_action.dsl:4:9: error: `after` belongs in a world
#>           after: n = 1
#>           ^^^^^
#>   hint: check the indentation
