world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n = 3

#> equals_in_sensor.dsl:4:21: error: `=` assigns, and cannot compare
#>       sensor full = n = 3
#>                       ^
#>   hint: did you mean `==`?
