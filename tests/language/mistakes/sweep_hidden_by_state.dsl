world Lift:
    state floor: 0..9 = 0
    action up when floor < 9: floor += 1
    sensor shown = floor

experiment ride(floor in [3]):
    show plan(Lift, goal = shown == floor).actions

#> sweep_hidden_by_state.dsl:7:37: error: `floor` is both the world's and the experiment's
#>       show plan(Lift, goal = shown == floor).actions
#>                                       ^^^^^
#>   hint: give the experiment's variable another name
