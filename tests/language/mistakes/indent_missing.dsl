world Lamp:
    state n: 0..3 = 0
    action up:
    n = 1

#> indent_missing.dsl:4:5: error: expected an indented block after the `:`
#>       n = 1
#>       ^
