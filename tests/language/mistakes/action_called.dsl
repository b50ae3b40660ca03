world Lift:
    state floor: 0..9 = 0
    action up: floor += 1
    action twice: up()

#> action_called.dsl:4:19: error: `up` is not declared
#>       action twice: up()
#>                     ^^
#>   hint: an action cannot be called; move its statements to a `def`
