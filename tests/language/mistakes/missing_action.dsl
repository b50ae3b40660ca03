world Lamp:
    state n: 0..3 = 0
    sensor zero = n == 0

#> missing_action.dsl:1:7: error: a world needs at least one action
#>   world Lamp:
#>         ^^^^
