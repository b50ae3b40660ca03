world Lamp:
    state n: 0..3 = 0
    action up: n = min(n 3)

#> missing_comma.dsl:3:26: error: a comma or a sign is missing before this
#>       action up: n = min(n 3)
#>                            ^
