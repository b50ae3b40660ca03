world Lift:
    state floor: 0..9 = 0
    action up if floor < 9: floor += 1

#> action_if_for_when.dsl:3:15: error: an action's condition starts with `when`
#>       action up if floor < 9: floor += 1
#>                 ^^
