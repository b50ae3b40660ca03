world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    sample(Lamp, 10, label = ful)

#> misspelt_in_label.dsl:7:30: error: `ful` is not declared
#>       sample(Lamp, 10, label = ful)
#>                                ^^^
#>   hint: did you mean `full`?
