world Lift:
    floor: 0..9 = 0

#> python_annotation.dsl:2:5: error: a variable is declared with `state`
#>       floor: 0..9 = 0
#>       ^^^^^
#>   hint: write `state floor: ...`
