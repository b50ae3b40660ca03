world W:
    state n: 0..9 = 0
    action go:
        pass
    sensor s: bool = n

#> sensor_of_other_type.dsl:5:22: error: expected bool, but `n` is 0..9
#>       sensor s: bool = n
#>                        ^
#>   hint: compare it, as in `!= 0`
