world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    learn(Lamp, sede = 1)

#> misspelt_argument.dsl:7:17: error: `learn` has no parameter `sede`
#>       learn(Lamp, sede = 1)
#>                   ^^^^
#>   hint: did you mean `seed`?
