world Lamp:
    state n: 0..3 = 0
    action up:
        if n = 0: n = 1

#> equals_in_if.dsl:4:14: error: `=` assigns, and cannot compare
#>           if n = 0: n = 1
#>                ^
#>   hint: did you mean `==`?
