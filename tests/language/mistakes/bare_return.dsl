world Lift:
    state floor: 0..9 = 0
    action up:
        if floor == 9: return
        floor += 1

#> bare_return.dsl:4:30: error: `return` needs a value
#>           if floor == 9: return
#>                                ^
#>   hint: an action cannot end early; use `if`
