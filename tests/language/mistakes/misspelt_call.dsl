world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    lern(Lamp)

#> misspelt_call.dsl:7:5: error: `lern` is not declared
#>       lern(Lamp)
#>       ^^^^
#>   hint: did you mean `learn`?
