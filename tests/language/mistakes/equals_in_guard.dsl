world Lamp:
    state n: 0..3 = 0
    action up when n = 0: n = 1

#> equals_in_guard.dsl:3:22: error: `=` assigns, and cannot compare
#>       action up when n = 0: n = 1
#>                        ^
#>   hint: did you mean `==`?
