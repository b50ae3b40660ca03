world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    sample(Lamp, 10)

#> missing_goal.dsl:7:5: error: the world `Lamp` has no `goal`
#>       sample(Lamp, 10)
#>       ^^^^^^^^^^^^^^^^
#>   hint: give it one, or pass `label = ...`
