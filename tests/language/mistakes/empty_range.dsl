world Lamp:
    state n: 3..0 = 0
    action up: n = 1

#> empty_range.dsl:2:14: error: the range 3..0 is empty
#>       state n: 3..0 = 0
#>                ^^^^
