world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 4

#> never_equal_number.dsl:4:24: error: a value of type 0..3 is never 4
#>       sensor full = n == 4
#>                          ^
