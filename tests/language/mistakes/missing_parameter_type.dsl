world Lamp:
    state n: 0..3 = 0
    action put(k): n = k

#> missing_parameter_type.dsl:3:16: error: this parameter takes a type and no default
#>       action put(k): n = k
#>                  ^
#>   hint: write `k: TYPE`; there is one for each value
