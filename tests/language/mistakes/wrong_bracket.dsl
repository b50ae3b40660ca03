world Lamp:
    state n: 0..3 = 0
    action up: n = min(n + 1, 3]

#> wrong_bracket.dsl:3:32: error: `]` does not match the `(` before it
#>       action up: n = min(n + 1, 3]
#>                                  ^
