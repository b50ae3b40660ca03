world Lamp(size = 3):
    state n: 0..3 = 0
    action up: n = 1

experiment trial: learn(Lamp(sise = 4))

#> misspelt_world_argument.dsl:5:30: error: `Lamp` has no parameter `sise`
#>   experiment trial: learn(Lamp(sise = 4))
#>                                ^^^^
#>   hint: did you mean `size`?
