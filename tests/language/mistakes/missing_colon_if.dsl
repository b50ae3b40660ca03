world Lamp:
    state n: 0..3 = 0
    action up:
        if n < 3
            n += 1

#> missing_colon_if.dsl:4:17: error: a `:` is missing here
#>           if n < 3
#>                   ^
