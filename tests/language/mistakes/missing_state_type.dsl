world Lamp:
    state n = 0
    action up: n = 1

#> missing_state_type.dsl:2:13: error: a state variable needs a type
#>       state n = 0
#>               ^
#>   hint: write `state n: TYPE = VALUE`
