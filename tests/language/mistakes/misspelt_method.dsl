world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    learn(Lamp, method = "simpel")

#> misspelt_method.dsl:7:26: error: `"simpel"` is not a member of auto | diversity | states | registers | chance | simple | permutation | many
#>       learn(Lamp, method = "simpel")
#>                            ^^^^^^^^
#>   hint: did you mean `simple`?
