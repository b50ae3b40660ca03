world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

world Other:
    state n: 0..3 = 0
    action up: learn(Lamp)

#> learn_in_world.dsl:8:16: error: `learn` can be used only in an experiment
#>       action up: learn(Lamp)
#>                  ^^^^^
