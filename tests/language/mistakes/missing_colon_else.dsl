world Lamp:
    state n: 0..3 = 0
    action up:
        if n < 3: n += 1
        else
            n = 0

#> missing_colon_else.dsl:5:13: error: a `:` is missing here
#>           else
#>               ^
