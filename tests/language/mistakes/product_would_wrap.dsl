world Clock:
    state hour: mod 24 = 0
    action tick: hour += 1
    sensor minutes = hour * 60

#> product_would_wrap.dsl:4:22: error: `hour` is mod 24, so with `60` this would wrap
#>       sensor minutes = hour * 60
#>                        ^^^^
#>   hint: write `int(hour)` for the plain number
