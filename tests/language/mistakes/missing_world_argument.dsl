world Lamp(top: int):
    state n: 0..3 = 0
    action up: n = 1

experiment trial: learn(Lamp)

#> missing_world_argument.dsl:5:25: error: `Lamp` needs an argument for `top`
#>   experiment trial: learn(Lamp)
#>                           ^^^^
