world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full: n == 3

#> sensor_with_colon.dsl:4:24: error: a sensor is an expression
#>       sensor full: n == 3
#>                          ^
#>   hint: write `sensor full = VALUE`
