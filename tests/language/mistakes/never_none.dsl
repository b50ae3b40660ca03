world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor gone = n == none

#> never_none.dsl:4:24: error: `n` is 0..3, so it is never none
#>       sensor gone = n == none
#>                          ^^^^
