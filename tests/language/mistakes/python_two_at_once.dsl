world Lift:
    state floor: 0..9 = 0
    state goal: 0..9 = 0
    action turn: floor, goal = goal, floor

#> python_two_at_once.dsl:4:23: error: one name is assigned at a time
#>       action turn: floor, goal = goal, floor
#>                         ^
#>   hint: `swap a, b` exchanges two
