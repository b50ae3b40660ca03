world Lamp:
    state n: 0..3 = 0
    action put(k: 0..3): k = n

#> assign_parameter.dsl:3:26: error: `k` is a parameter, so it cannot be assigned
#>       action put(k: 0..3): k = n
#>                            ^
