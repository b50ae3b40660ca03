world Lamp:
    state count: 0..3 = 0
    action up: cuont = 1

#> misspelt_state.dsl:3:16: error: `cuont` is not declared
#>       action up: cuont = 1
#>                  ^^^^^
#>   hint: did you mean `count`?
