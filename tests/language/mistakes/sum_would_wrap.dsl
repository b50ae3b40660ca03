world Lift:
    state floor: 0..9 = 0
    state phase: mod 4 = 0
    action up: floor = floor + phase

#> sum_would_wrap.dsl:4:32: error: `phase` is mod 4, so with `floor` this would wrap
#>       action up: floor = floor + phase
#>                                  ^^^^^
#>   hint: write `int(phase)` for the plain number
