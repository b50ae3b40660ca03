world Lamp:
    state n: 0..3 = 0
    action up when n: n = 0

#> number_as_condition.dsl:3:20: error: expected bool, but `n` is 0..3
#>       action up when n: n = 0
#>                      ^
#>   hint: compare it, as in `!= 0`
