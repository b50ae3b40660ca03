world Lamp:
    state n: 0..3
    action up: n = 1

#> missing_first_value.dsl:2:18: error: a state variable needs a first value
#>       state n: 0..3
#>                    ^
#>   hint: add `= VALUE` or `= random`
