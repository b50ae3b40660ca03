world Lift:
    state floor: 0..9 = 0
    action up: if floor < 9: floor += 1

#> if_on_the_same_line.dsl:3:16: error: an `if` or a `for` starts a line
#>       action up: if floor < 9: floor += 1
#>                  ^^
#>   hint: indent it below the `:`
