world Lamp:
    state n: 0..3 = 0
    action up: n = min(n + 1, 3))

#> extra_bracket.dsl:3:33: error: expected the end of the line, but found `)`
#>       action up: n = min(n + 1, 3))
#>                                   ^
