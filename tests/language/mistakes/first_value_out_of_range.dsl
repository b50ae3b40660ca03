world Lamp:
    state n: 0..3 = 4
    action up: n = 1

#> first_value_out_of_range.dsl:2:21: error: 4 is outside 0..3
#>       state n: 0..3 = 4
#>                       ^
