world Lamp:
    state n: 0..3 = 0
    action up: n = min(n + 1, 3
    sensor full = n == 3

#> unclosed_bracket.dsl:3:23: error: this `(` is never closed
#>       action up: n = min(n + 1, 3
#>                         ^
