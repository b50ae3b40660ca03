world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    verify(Lamp, learn(Lamp))

#> arguments_swapped.dsl:7:12: error: expected Model, but `Lamp` is World
#>       verify(Lamp, learn(Lamp))
#>              ^^^^
