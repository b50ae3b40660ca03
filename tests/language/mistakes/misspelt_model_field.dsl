world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    expect learn(Lamp).diveristy == 4

#> misspelt_model_field.dsl:7:24: error: Model has no field `diveristy`
#>       expect learn(Lamp).diveristy == 4
#>                          ^^^^^^^^^
#>   hint: did you mean `diversity`?
